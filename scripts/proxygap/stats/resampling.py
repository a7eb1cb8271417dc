"""The percentile bootstrap, with a fixed seed."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import stats

RESAMPLES_AT_ONCE = 200


def bootstrap_interval(
    columns: Sequence[Any],
    statistic: Callable[..., Any],
    *,
    resamples: int = 1999,
    confidence: float = 0.95,
) -> Any:
    """`low` and `high`. Whole rows are resampled, and `statistic` takes each column and `axis`."""
    return stats.bootstrap(
        columns,
        statistic,
        paired=len(columns) > 1,
        method="percentile",
        confidence_level=confidence,
        n_resamples=resamples,
        batch=RESAMPLES_AT_ONCE,
        rng=np.random.default_rng(0),
    ).confidence_interval
