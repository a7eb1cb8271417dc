"""Generous estimates of what a job needs, and where Slurm is to put it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from proxygap.backends.checkpoints import model_name
from proxygap.core.plugins import Component
from proxygap.plan.model_sets import MILLIONS_OF_WEIGHTS
from proxygap.plan.study import Study

UNKNOWN_MODEL_MILLIONS = 2000
WORKING_MEMORY_MB = 3000
MEMORY_MB_PER_ROW = 2
START_MINUTES = 10
CPU_MINUTES_PER_ROW_AND_BILLION = 10
GPU_SPEED_UP = 20


class Needs(NamedTuple):
    mem_mb: int
    minutes: int


def plain_resources(study: Study, *, mem_mb: int, minutes: int) -> dict[str, Any]:
    return _resources(study, lambda _wildcards: Needs(mem_mb, minutes))


def model_resources(study: Study, step: str) -> dict[str, Any]:
    rows = study.config.shard_size * (
        study.config.depth + 1 if step in ("metrics", "review") else 1
    )
    gpus = _gpus(study, step)
    return _resources(
        study, lambda wildcards: _needs(study.part(step, wildcards), rows, gpus), gpus
    )


def _resources(study: Study, needs: Callable[[Any], Needs], gpus: int = 0) -> dict[str, Any]:
    """Few are functions, since Snakemake inspects each one again for every job."""
    site = study.config.slurm
    fixed = {
        "gpu": gpus,
        "gpu_model": site.gpu_model if gpus else None,
        "slurm_account": site.account,
        "slurm_partition": (site.gpu_partition if gpus else None) or site.partition,
    }
    return {
        "mem_mb": lambda wildcards, attempt: attempt * needs(wildcards).mem_mb,
        "runtime": lambda wildcards, attempt: attempt * needs(wildcards).minutes,
        **{name: value for name, value in fixed.items() if value is not None},
    }


def _gpus(study: Study, step: str) -> int:
    generator = study.generator.name if step in ("draft", "revise") else None
    # A server needs none of ours, and only vLLM spreads a model over several.
    return {"openai": 0, "vllm": study.gpus}.get(generator or "", min(study.gpus, 1))


def _needs(part: Component, rows: int, gpus: int) -> Needs:
    working_mb = WORKING_MEMORY_MB + MEMORY_MB_PER_ROW * rows
    if part.target.endswith(":OpenAIGenerator"):
        return Needs(working_mb, START_MINUTES + rows)
    name = model_name(str(part.settings.get("model")))
    millions = MILLIONS_OF_WEIGHTS.get(name, UNKNOWN_MODEL_MILLIONS)
    bytes_per_weight = 4 if part.settings.get("precision", "float32") == "float32" else 2
    on_cpu = rows * CPU_MINUTES_PER_ROW_AND_BILLION * millions / 1000
    return Needs(
        # Half as much again, since loading holds some weights twice.
        mem_mb=working_mb + int(1.5 * bytes_per_weight * millions),
        minutes=START_MINUTES + math.ceil(on_cpu / GPU_SPEED_UP if gpus else on_cpu),
    )
