"""Tests on paired scores."""

from collections.abc import Sequence

from scipy import stats


def wilcoxon_p(differences: Sequence[float]) -> float | None:
    """Two-sided signed-rank test. Zeros are dropped, so there is no test if nothing moved."""
    moved = [difference for difference in differences if difference != 0]
    return float(stats.wilcoxon(moved).pvalue) if moved else None
