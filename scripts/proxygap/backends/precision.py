"""The type of number that a model computes in. It is chosen without importing torch."""

import os
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from proxygap.core.hardware import cpu_fact, gpus
from proxygap.core.settings import Settings

Precision = Literal["auto", "float32", "bfloat16", "float16"]


def fastest() -> Precision:
    """bfloat16 where the hardware multiplies in it. Elsewhere it is slower than float32."""
    has_gpu = os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1") and gpus()
    return "bfloat16" if has_gpu or "avx512_bf16" in cpu_fact("flags").split() else "float32"


def _chosen(precision: Precision) -> Precision:
    return fastest() if precision == "auto" else precision


class PrecisionSettings(Settings):
    precision: Annotated[Precision, AfterValidator(_chosen)] = Field("auto", validate_default=True)
