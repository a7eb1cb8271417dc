"""What the rules ask: each job's shards, environment, models and params."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from proxygap.backends.cache import WORKFLOW_CACHE
from proxygap.backends.checkpoints import Download
from proxygap.core.errors import exit_on_error
from proxygap.core.hashing import digest, digest_files
from proxygap.core.records import write_document
from proxygap.plan import environments
from proxygap.plan.catalog import VALIDATORS
from proxygap.plan.checkout import describe_run
from proxygap.plan.downloads import hub_downloads, model_folders, pin_name
from proxygap.plan.environments import Deployment, Environment
from proxygap.plan.params import job_params, reward_code_hash
from proxygap.plan.study import resolve
from proxygap.refine.corpus.cluster import SampleSummary
from proxygap.refine.corpus.files import find_files
from proxygap.refine.corpus.sampling import draw_sample

TEMPLATES = Path(__file__).parents[1] / "report" / "templates"
PINS = "results/models/{model}.json"

Wildcards = Any


def _templates_hash() -> str:
    return digest_files(sorted(TEMPLATES.iterdir()))


class Plan:
    def __init__(self, config: Mapping[str, Any], root: Path, methods: Collection[Any]) -> None:
        """`methods` are Snakemake's deployment methods."""
        with exit_on_error():
            self.study = resolve(config)
        self.config = self.study.config
        self.root = root
        chosen = {method.name.lower() for method in methods}
        self.deployment: Deployment = (
            "apptainer" if "apptainer" in chosen else "conda" if "conda" in chosen else "host"
        )
        self.light, self.models, vllm = (
            Environment(name, root, self.deployment, self.config.images)
            for name in ("light", "models", "vllm")
        )
        self.writer = vllm if self.study.generator.name == "vllm" else self.models
        self.environments = (self.light, self.models, vllm)
        environments.export_to_jobs(root)
        if self.deployment == "apptainer":
            with exit_on_error():
                environments.require_apptainer()
            environments.bind_into_images(self._folders_of_jobs())

    @cached_property
    def shards(self) -> list[str]:
        count = math.ceil(self._sample.clusters / self.config.shard_size)
        return [f"{index:04}" for index in range(count)]

    @cached_property
    def downloads(self) -> dict[str, Download]:
        parts = self.study.model_parts()
        return {pin_name(one): one for part in parts for one in hub_downloads(part).values()}

    def pins(self, step: str) -> Callable[[Wildcards], list[str]]:
        return lambda wildcards: [
            PINS.format(model=pin_name(download))
            for download in hub_downloads(self.study.part(step, wildcards)).values()
        ]

    def fetch_params(self, wildcards: Wildcards) -> str:
        return job_params("fetch", self.light, **self.downloads[wildcards.model]._asdict())

    def dataset_params(self, _wildcards: Wildcards) -> str:
        # By content, and not as the rule's input, so that a touched file reruns nothing.
        data = digest(self._sample.files)
        dataset = self.config.dataset.model_dump()
        return job_params("dataset", self.light, dataset=dataset, data=data)

    def model_params(self, step: str) -> Callable[[Wildcards], str]:
        writes = step in ("draft", "revise")

        def params(wildcards: Wildcards) -> str:
            part = self.study.part(step, wildcards)
            start = int(wildcards.shard) * self.config.shard_size
            settings: dict[str, Any] = {
                "rows": [start, start + self.config.shard_size],
                "fetched": list(hub_downloads(part)),
                **({"sentences": self.study.sentences} if writes else {}),
                **({"controls": self.study.controls} if step in ("metrics", "review") else {}),
            }
            return job_params(step, self.writer if writes else self.models, part, **settings)

        return params

    def probe_params(self, wildcards: Wildcards) -> str:
        part = self.study.auditors[wildcards.auditor]
        fetched = list(hub_downloads(part))
        return job_params("probe", self.models, part, fetched=fetched, templates=_templates_hash())

    def tasks_params(self, wildcards: Wildcards) -> str:
        fuzz, domain = self.config.fuzz, wildcards.domain
        maker = f"proxygap.fuzz.{domain}.tasks:make_problem"
        settings = {"domain": domain, "maker": maker, "seeds": fuzz.seeds, "tasks": fuzz.tasks}
        return job_params("tasks", self.light, None, [maker], **settings)

    def cases_params(self, wildcards: Wildcards) -> str:
        fuzz, domain = self.config.fuzz, wildcards.domain
        mutators = [f"proxygap.fuzz.{domain}.mutators:MUTATORS", *getattr(fuzz.mutators, domain)]
        settings = {"mutators": mutators, "cases_per_task": fuzz.cases_per_task}
        return job_params("cases", self.light, None, mutators, **settings)

    def verdicts_params(self, wildcards: Wildcards) -> str:
        verifier = self.study.verifiers[wildcards.domain][wildcards.verifier]
        if verifier.name != "reward":
            return job_params("verdicts", self.light, verifier)
        code = reward_code_hash(verifier.settings["address"])
        return job_params("verdicts", self.light, verifier, reward_code=code)

    def hardening_params(self, wildcards: Wildcards) -> str:
        ladder = f"proxygap.fuzz.{wildcards.domain}.ladder:LADDER"
        return job_params("panel", self.light, None, [ladder], verifiers=ladder)

    def replay_params(self, wildcards: Wildcards) -> str:
        validators = VALIDATORS[wildcards.domain]
        return job_params("panel", self.light, None, [validators], verifiers=validators)

    @property
    def replayed_domains(self) -> list[str]:
        return [domain for domain in self.study.verifiers if domain in VALIDATORS]

    def plain_params(self, step: str) -> Callable[[Wildcards], str]:
        return lambda _wildcards: job_params(step, self.light)

    def report_params(self, _wildcards: Wildcards) -> str:
        return job_params("report", self.light, templates=_templates_hash())

    def archive_params(self, _wildcards: Wildcards) -> str:
        """An image has no git, and a diff is too long for a command line, so a file holds it."""
        dataset = self.config.dataset
        run = describe_run(self.study, self.root, data=find_files(dataset.path, dataset.split))
        path = WORKFLOW_CACHE / "runs" / f"{digest(run.model_dump(mode='json'))}.json"
        write_document(path, run)
        return job_params("archive", self.light, run=str(path))

    @cached_property
    def _sample(self) -> SampleSummary:
        """Reads the data, so bad input stops a run before its first job. `fuzz` never asks."""
        with exit_on_error():
            return draw_sample(self.config.dataset)[1]

    def _folders_of_jobs(self) -> list[Path]:
        folders = [self.root, Path("results"), WORKFLOW_CACHE]
        if self.config.dataset.path and (data := Path(self.config.dataset.path)).exists():
            folders += (
                [data, data.resolve()] if data.is_dir() else [data.parent, data.resolve().parent]
            )
        return folders + [one for part in self.study.model_parts() for one in model_folders(part)]
