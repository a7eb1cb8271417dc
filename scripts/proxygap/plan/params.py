"""The one string of params that tells Snakemake when a job is out of date."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from proxygap.backends.checkpoints import folder_files
from proxygap.backends.ner import SPACY_PREFIX
from proxygap.core.hashing import canonical_json, digest, digest_files
from proxygap.core.plugins import Component
from proxygap.plan.fingerprint import module_hashes

MODEL_KEYS = ("model", "backbone")


@dataclass(frozen=True)
class Environment:
    definition: Path
    lock: Path

    @cached_property
    def hash(self) -> str:
        return digest_files([self.definition, self.lock])


def job_params(
    step: str,
    environment: Environment,
    component: Component | None = None,
    targets: Iterable[str] = (),
    **settings: Any,
) -> str:
    """One key-sorted string, since Snakemake compares params as an unnamed set."""
    roots = [f"proxygap.steps.{step}", *targets]
    if component:
        roots.append(component.target)
        settings["component"] = component.model_dump()
    return canonical_json(
        {
            **settings,
            "code": digest(module_hashes(roots)),
            "model_code": model_code_hash(roots),
            "environment": environment.hash,
            "model_files": _local_model_stamps(
                component.settings if component else settings.get("anchors", {})
            ),
        }
    )


def model_code_hash(targets: Iterable[str]) -> str:
    """The cache goes by a model's exact input, so only code from there on can change an answer."""
    return digest(
        {
            name: value
            for name, value in module_hashes(targets).items()
            if name.startswith("proxygap.backends") or not name.startswith("proxygap")
        }
    )


def _local_model_stamps(settings: dict[str, Any]) -> str | None:
    """A model in a folder has no revision. Sizes and times stand in: weights are slow to hash."""
    named = (
        str(settings[key]).removeprefix(SPACY_PREFIX) for key in MODEL_KEYS if settings.get(key)
    )
    files = [path for name in named if Path(name).is_dir() for path in folder_files(Path(name))]
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return digest(stamps) if stamps else None
