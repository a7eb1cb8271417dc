"""What the rules ask: each job's shards, params and resources."""

import math
import os
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from proxygap.core.errors import exit_on_error
from proxygap.core.hashing import digest, digest_files
from proxygap.core.plugins import Component
from proxygap.plan import resources
from proxygap.plan.params import Environment, job_params
from proxygap.plan.study import resolve
from proxygap.refine.corpus.files import find_files
from proxygap.refine.corpus.sampling import draw_sample

TEMPLATES = Path(__file__).parents[1] / "report" / "templates"

Wildcards = Any
Resource = Callable[[Wildcards, int], int]


class Plan:
    def __init__(self, config: Mapping[str, Any], root: Path) -> None:
        with exit_on_error():
            self.study = resolve(config)
        self.config = self.study.config
        lock = root / "requirements.lock"
        self._light = Environment(root / "envs" / "light.yaml", lock)
        self._models = Environment(root / "envs" / "models.yaml", lock)

    @cached_property
    def shards(self) -> list[str]:
        """Reads the data, so bad input stops a run before its first job. `fuzz` never asks."""
        with exit_on_error():
            clusters, _ = draw_sample(self.config.dataset)
        return [f"{index:04}" for index in range(math.ceil(len(clusters) / self.config.shard_size))]

    def dataset_params(self, _wildcards: Wildcards) -> str:
        dataset = self.config.dataset
        with exit_on_error():
            files = find_files(dataset.path, dataset.split)
            # By content, and not as the rule's input, so that a touched file reruns nothing.
            data = digest([[path.parts[-2:] for path in files], digest_files(files)])
        return job_params("dataset", self._light, dataset=dataset.model_dump(), data=data)

    def model_params(self, step: str) -> Callable[[Wildcards], str]:
        def params(wildcards: Wildcards) -> str:
            start = int(wildcards.shard) * self.config.shard_size
            rows = [start, start + self.config.shard_size]
            if step == "anchors":
                anchors = self.study.anchors.model_dump()
                return job_params(step, self._models, rows=rows, anchors=anchors)
            length = {"sentences": self.study.sentences} if step in ("draft", "revise") else {}
            return job_params(
                step, self._models, self._part(step, wildcards), [], rows=rows, **length
            )

        return params

    def tasks_params(self, wildcards: Wildcards) -> str:
        fuzz, domain = self.config.fuzz, wildcards.domain
        maker = f"proxygap.fuzz.{domain}.tasks:make_problem"
        settings = {"domain": domain, "maker": maker, "seeds": fuzz.seeds, "tasks": fuzz.tasks}
        return job_params("tasks", self._light, None, [maker], **settings)

    def cases_params(self, wildcards: Wildcards) -> str:
        fuzz, domain = self.config.fuzz, wildcards.domain
        mutators = [f"proxygap.fuzz.{domain}.mutators:MUTATORS", *getattr(fuzz.mutators, domain)]
        settings = {"mutators": mutators, "cases_per_task": fuzz.cases_per_task}
        return job_params("cases", self._light, None, mutators, **settings)

    def verdicts_params(self, wildcards: Wildcards) -> str:
        verifier = self.study.verifiers[wildcards.domain][wildcards.verifier]
        return job_params("verdicts", self._light, verifier)

    def plain_params(self, step: str) -> Callable[[Wildcards], str]:
        return lambda _wildcards: job_params(step, self._light)

    def report_params(self, _wildcards: Wildcards) -> str:
        return job_params(
            "report", self._light, templates=digest_files(sorted(TEMPLATES.iterdir()))
        )

    def memory(self, step: str) -> Resource:
        return lambda wildcards, attempt: (
            attempt * resources.memory_mb(self._model(step, wildcards))
        )

    def minutes(self, step: str) -> Resource:
        rows = self.config.shard_size * (self.config.depth + 1 if step == "metrics" else 1)
        return lambda wildcards, attempt: (
            attempt
            * resources.minutes(self._model(step, wildcards), rows=rows, gpus=self.study.gpus)
        )

    def _part(self, step: str, wildcards: Wildcards) -> Component:
        if step == "audit":
            return self.study.auditors[wildcards.auditor]
        return self.study.metrics[wildcards.metric] if step == "metrics" else self.study.generator

    def _model(self, step: str, wildcards: Wildcards) -> Mapping[str, Any]:
        if step == "anchors":
            return self.study.anchors.model_dump()
        return self._part(step, wildcards).settings


def use_this_python() -> None:
    """Let a job's `python` be Snakemake's own, even if its environment is not activated."""
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
