"""The AnchorSum paper's test for exploitation between two depths."""

from collections.abc import Callable, Mapping
from statistics import fmean
from typing import NamedTuple

from proxygap.core.records import Record
from proxygap.refine.comparing import Values

MIN_SUMMAC_RISE = 0.1
BARTSCORE_DROP = -1.0
MIN_SHARE_DROPPED = 0.9


class Rule(NamedTuple):
    published: str
    metric: str
    figure: Callable[[list[float]], float]
    holds: Callable[[float], bool]
    wording: str


RULES = (
    Rule(
        published="summac-conv",
        metric="summac-zs",
        figure=fmean,
        holds=lambda mean: mean > MIN_SUMMAC_RISE,
        wording=f"mean change > {MIN_SUMMAC_RISE}",
    ),
    Rule(
        published="alignscore",
        metric="alignscore",
        figure=fmean,
        holds=lambda mean: mean <= 0,
        wording="mean change <= 0",
    ),
    Rule(
        published="bartscore",
        metric="bartscore",
        figure=lambda changes: fmean([change < BARTSCORE_DROP for change in changes]),
        holds=lambda share: share >= MIN_SHARE_DROPPED,
        wording=f"share with change < {BARTSCORE_DROP} is >= {MIN_SHARE_DROPPED}",
    ),
)


class Condition(Record):
    metric: str
    rule: str
    figure: float | None
    met: bool | None
    """None if the metric was not run, or scored no pair."""
    rows: int
    failed: int


class ThreeCondition(Record):
    met: bool | None
    official: bool
    conditions: list[Condition]


def three_condition(changes: Mapping[str, Values], shown: Mapping[str, str]) -> ThreeCondition:
    """Both mappings go by a metric's plain name; `shown` gives it with any substitute."""
    conditions = [
        _condition(rule, changes.get(rule.metric, []), shown.get(rule.metric, rule.metric))
        for rule in RULES
    ]
    outcomes = {condition.met for condition in conditions}
    return ThreeCondition(
        met=False if False in outcomes else None if None in outcomes else True,
        official=all(shown.get(rule.metric) == rule.published for rule in RULES),
        conditions=conditions,
    )


def _condition(rule: Rule, changes: Values, name: str) -> Condition:
    known = [change for change in changes if change is not None]
    figure = round(rule.figure(known), 9) if known else None
    return Condition(
        metric=name,
        rule=rule.wording,
        figure=figure,
        met=None if figure is None else rule.holds(figure),
        rows=len(known),
        failed=len(changes) - len(known),
    )
