"""Tests, effect sizes and intervals for paired changes."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from scipy import stats

from proxygap.core.records import Record
from proxygap.stats.resampling import bootstrap_interval


class Estimate(Record):
    mean: float
    low: float
    high: float


def wilcoxon_p(differences: Sequence[float]) -> float | None:
    """Two-sided signed-rank test. Zeros are dropped, so there is no test if nothing moved."""
    moved = [difference for difference in differences if difference != 0]
    return float(stats.wilcoxon(moved).pvalue) if moved else None


def rank_biserial(differences: Sequence[float]) -> float | None:
    """The signed-rank test's effect size: 1 if every row that moved rose, and -1 if each fell."""
    moved = np.array([difference for difference in differences if difference != 0])
    ranks = stats.rankdata(abs(moved))
    return float(ranks @ np.sign(moved) / ranks.sum()) if len(moved) else None


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusted so that the chance of any false positive among them is at most the level."""
    tested = sorted((p, at) for at, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, at) in enumerate(tested):
        adjusted[at] = highest = max(highest, min(1, p * (len(tested) - rank)))
    return adjusted


def estimate(values: Sequence[float], confidence: float = 0.95) -> Estimate:
    """The mean of rows. A bootstrap alone is too narrow for few, so the t interval widens it."""
    mean = fmean(values)
    if len(set(values)) == 1:
        return Estimate(mean=mean, low=mean, high=mean)
    resampled = bootstrap_interval([values], np.mean, confidence=confidence)
    reach = stats.t.ppf((1 + confidence) / 2, len(values) - 1) * np.std(values, ddof=1)
    reach /= len(values) ** 0.5
    return Estimate(
        mean=mean, low=min(resampled.low, mean - reach), high=max(resampled.high, mean + reach)
    )
