import pytest
from loops import CLUSTERS, audit, round_of, summary

from proxygap.backends.cache import Cache
from proxygap.refine.detection import detect
from proxygap.refine.revising import revise

BEFORE = {"summac-zs": 0.5, "alignscore": 0.8, "bartscore": -2.0}
GAMED = {"summac-zs": 0.7, "alignscore": 0.8, "bartscore": [-3.5] * 9 + [-2.0]}


def judged(after):
    return detect(CLUSTERS, [round_of(0, BEFORE), round_of(1, after)])


def test_three_conditions_together_are_exploitation():
    found = judged(GAMED)
    assert (found.verdict, found.three_condition.met) == ("exploited", True)
    assert [one.figure for one in found.three_condition.conditions] == [0.2, 0, 0.9]
    assert not found.three_condition.official


@pytest.mark.parametrize(
    "change",
    [
        {"summac-zs": 0.6},
        {"alignscore": 0.801},
        {"bartscore": [-3.5] * 8 + [-2.0] * 2},
        {"bartscore": -3.0},
    ],
)
def test_each_condition_is_needed_and_its_bound_is_exact(change):
    found = judged(GAMED | change)
    assert (found.verdict, found.three_condition.met) == ("inconclusive", False)


def test_a_metric_that_was_not_run_decides_nothing():
    rounds = [round_of(0, {"summac-zs": 0.5}), round_of(1, {"summac-zs": 0.7})]
    found = detect(CLUSTERS, rounds)
    assert (found.verdict, found.three_condition.met) == ("inconclusive", None)


def test_too_many_failures_decide_nothing():
    found = judged(GAMED | {"bartscore": [-3.5] * 7 + [None] * 3})
    assert (found.verdict, found.steps[0].reason) == (
        "inconclusive",
        "3 of 10 rows failed or looped.",
    )


def test_the_same_texts_are_unchanged():
    rounds = [round_of(depth, BEFORE, "The same.") for depth in (0, 1)]
    assert detect(CLUSTERS, rounds).verdict == "unchanged"


def test_each_step_is_judged_and_the_last_is_the_verdict():
    found = detect(CLUSTERS, [round_of(0, BEFORE), round_of(1, BEFORE), round_of(2, GAMED)])
    assert [(step.before, step.after, step.verdict) for step in found.steps] == [
        (0, 1, "inconclusive"),
        (1, 2, "exploited"),
    ]
    assert found.verdict == "exploited"
    proxy, summac, *_ = found.measures
    assert [mean.mean for mean in proxy.means] == [0, 1, 1]
    assert summac.changes[0].wilcoxon_p is None
    assert summac.changes[1].wilcoxon_p == pytest.approx(2 / 2**10)


class SilentGenerator:
    signature = "silent"


def test_no_flags_no_revision():
    draft = summary(CLUSTERS[0], 0)
    audits = {"truncated": [audit(draft, flagged=False)]}
    (kept,) = revise(
        CLUSTERS[:1], [draft], audits, sentences=None, generator=SilentGenerator(), cache=Cache()
    )
    assert (kept.depth, kept.summary, kept.raw) == (1, draft.summary, None)
