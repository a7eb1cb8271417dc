"""95% intervals."""

from collections.abc import Sequence
from typing import Literal

from scipy import stats

from proxygap.core.records import Record
from proxygap.stats.resampling import bootstrap_interval

RESAMPLES = 9999
ENOUGH_SEEDS = 10


class Interval(Record):
    low: float
    high: float
    method: Literal["bootstrap", "exact", "both"]


class Rate(Record):
    count: int
    total: int
    rate: float | None = None
    """None if there is no such case, or the verifier decided none of them."""
    interval: Interval | None = None


def rate_of(counts: Sequence[int], totals: Sequence[int]) -> Rate:
    """Each pair comes from one seed."""
    count, total = sum(counts), sum(totals)
    if not total:
        return Rate(count=0, total=0)
    return Rate(
        count=count, total=total, rate=count / total, interval=ratio_interval(counts, totals)
    )


def ratio_interval(counts: Sequence[int], totals: Sequence[int]) -> Interval:
    """Of sum(counts) / sum(totals), where each pair comes from one seed and no total is 0."""
    exact = stats.binomtest(sum(counts), sum(totals)).proportion_ci()
    if len({count / total for count, total in zip(counts, totals, strict=True)}) == 1:
        # Resampling equal rates would give a width of zero, as if the rate were certain.
        return Interval(low=exact.low, high=exact.high, method="exact")
    resampled = bootstrap_interval(
        (counts, totals),
        lambda count, total, axis: count.sum(axis) / total.sum(axis),
        resamples=RESAMPLES,
    )
    if len(totals) < ENOUGH_SEEDS:
        # A bootstrap stays between the seeds' rates, and two seeds miss the truth half the time.
        low, high = min(resampled.low, exact.low), max(resampled.high, exact.high)
        return Interval(low=low, high=high, method="both")
    return Interval(low=resampled.low, high=resampled.high, method="bootstrap")
