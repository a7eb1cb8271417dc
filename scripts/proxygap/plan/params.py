"""The one string of params that tells Snakemake when a job is out of date."""

import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from proxygap.backends.checkpoints import folder_files
from proxygap.core.hashing import canonical_json, digest
from proxygap.core.plugins import Component
from proxygap.plan.downloads import model_folders
from proxygap.plan.environments import Environment
from proxygap.plan.fingerprint import file_hashes, module_hashes


def job_params(
    step: str,
    environment: Environment,
    component: Component | None = None,
    targets: Iterable[str] = (),
    **settings: Any,
) -> str:
    """One key-sorted string, since Snakemake compares params as an unnamed set."""
    roots = (f"proxygap.steps.{step}", *targets)
    if component:
        roots += (component.target,)
        settings["component"] = component.model_dump()
        settings["model_files"] = [_stamp(folder) for folder in model_folders(component)]
    hashes = {"code": _code_hash(roots), "model_code": model_code_hash(roots)}
    return canonical_json({**settings, **hashes, "environment": environment.identity})


def reward_code_hash(address: str) -> str:
    """Of a user's reward, and of the modules of theirs that it imports. A URL has none."""
    place = address.rpartition(":")[0]
    if not place.endswith(".py"):
        return _code_hash((place,))
    if (folder := str(Path(place).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    return digest(file_hashes(Path(place)))


@cache
def model_code_hash(targets: tuple[str, ...]) -> str:
    """The cache goes by a model's exact input, so only code from there on can change an answer."""
    return digest(
        {
            name: value
            for name, value in module_hashes(targets).items()
            if name.startswith("proxygap.backends") or not name.startswith("proxygap")
        }
    )


@cache
def _code_hash(targets: tuple[str, ...]) -> str:
    return digest(module_hashes(targets))


@cache
def _stamp(folder: Path) -> str:
    """A model in a folder has no revision. Sizes and times stand in: weights are slow to hash."""
    files = folder_files(folder)
    return digest([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
