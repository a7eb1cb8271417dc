import numpy as np
import pytest

from proxygap.stats.intervals import ratio_interval
from proxygap.stats.paired import wilcoxon_p


def test_ten_changes_of_one_sign_have_the_exact_p():
    assert wilcoxon_p([0.1 * n for n in range(1, 11)]) == pytest.approx(2 / 2**10)


def test_there_is_no_test_when_nothing_moved():
    assert wilcoxon_p([0.0, 0.0]) is None


def test_a_rate_of_zero_still_has_an_upper_bound():
    interval = ratio_interval([0] * 10, [10] * 10)
    assert (interval.low, interval.method) == (0, "exact")
    assert interval.high == pytest.approx(1 - 0.025 ** (1 / 100))


def test_the_bootstrap_resamples_seeds_and_not_cases():
    # As 1,000 independent cases, the interval would be about 0.47 to 0.53.
    interval = ratio_interval([0, 100] * 5, [100] * 10)
    assert (interval.low, interval.high) == pytest.approx((0.2, 0.8))


def test_the_interval_from_two_seeds_holds_the_true_rate():
    draws = np.random.default_rng(0).binomial(30, 0.7, size=(100, 2)).tolist()
    intervals = [ratio_interval(counts, [30, 30]) for counts in draws]
    assert sum(one.low <= 0.7 <= one.high for one in intervals) >= 93
