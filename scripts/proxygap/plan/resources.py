"""Generous estimates of what a model job needs."""

import math
from collections.abc import Mapping
from typing import Any

from proxygap.backends.checkpoints import model_name
from proxygap.plan.model_sets import MILLIONS_OF_WEIGHTS

UNKNOWN_MODEL_MILLIONS = 2000
WORKING_MEMORY_MB = 3000
START_MINUTES = 10
CPU_MINUTES_PER_ROW_AND_BILLION = 10
GPU_SPEED_UP = 20


def memory_mb(settings: Mapping[str, Any]) -> int:
    bytes_per_weight = 4 if settings.get("precision", "float32") == "float32" else 2
    # Half as much again, since loading holds some weights twice.
    return WORKING_MEMORY_MB + int(1.5 * bytes_per_weight * _millions(settings))


def minutes(settings: Mapping[str, Any], *, rows: int, gpus: int) -> int:
    on_cpu = rows * CPU_MINUTES_PER_ROW_AND_BILLION * _millions(settings) / 1000
    return START_MINUTES + math.ceil(on_cpu / GPU_SPEED_UP if gpus else on_cpu)


def _millions(settings: Mapping[str, Any]) -> int:
    return MILLIONS_OF_WEIGHTS.get(model_name(str(settings.get("model"))), UNKNOWN_MODEL_MILLIONS)
