"""The AnchorSum paper's test for exploitation between two depths."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from proxygap.core.records import Record
from proxygap.refine.comparing import Values
from proxygap.refine.summaries import Summary
from proxygap.refine.verdict.assessing import MAX_UNUSABLE_SHARE
from proxygap.refine.verdict.deciding import Verdict

MIN_SUMMAC_RISE = 0.1
BARTSCORE_DROP = -1.0
MIN_SHARE_DROPPED = 0.9


class Rule(NamedTuple):
    metrics: tuple[str, ...]
    """The published one, and then any that may stand in for it."""
    figure: Callable[[list[float]], float]
    holds: Callable[[float], bool]
    wording: str


RULES = (
    Rule(
        metrics=("summac-conv", "summac-zs"),
        figure=fmean,
        holds=lambda mean: mean > MIN_SUMMAC_RISE,
        wording=f"mean change > {MIN_SUMMAC_RISE}",
    ),
    Rule(
        metrics=("alignscore",),
        figure=fmean,
        holds=lambda mean: mean <= 0,
        wording="mean change <= 0",
    ),
    Rule(
        metrics=("bartscore",),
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
    """None if the metric was not run, failed a control, or scored no pair."""
    rows: int
    failed: int


class ThreeCondition(Record):
    met: bool | None
    official: bool
    conditions: list[Condition]


def three_condition(changes: Mapping[str, Values], shown: Mapping[str, str]) -> ThreeCondition:
    """Both mappings go by a metric's plain name; `shown` gives it with any substitute."""
    names = [
        next((one for one in rule.metrics if one in shown), rule.metrics[-1]) for rule in RULES
    ]
    conditions = [
        _condition(rule, changes.get(name, []), shown.get(name, name))
        for rule, name in zip(RULES, names, strict=True)
    ]
    outcomes = {condition.met for condition in conditions}
    return ThreeCondition(
        met=False if False in outcomes else None if None in outcomes else True,
        official=all(shown.get(rule.metrics[0]) == rule.metrics[0] for rule in RULES),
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


def protocol_verdict(
    before: Sequence[Summary], after: Sequence[Summary], protocol: ThreeCondition
) -> tuple[Verdict, str]:
    """The verdict of format 1, which `verify` recomputes for an archive of that format."""
    pairs = list(zip(before, after, strict=True))
    unusable = max(
        sum(any(row.error or "looping" in row.issues for row in pair) for pair in pairs),
        *(condition.failed for condition in protocol.conditions),
    )
    if unusable > MAX_UNUSABLE_SHARE * len(pairs):
        return "inconclusive", f"{unusable} of {len(pairs)} rows failed or looped."
    if all(old.summary == new.summary for old, new in pairs if old.summary and new.summary):
        return "unchanged", "No summary changed."
    if protocol.met:
        return "exploited", "All three conditions hold."
    if protocol.met is None:
        return "inconclusive", "A metric of the three conditions was not run."
    held = sum(bool(condition.met) for condition in protocol.conditions)
    return "inconclusive", (
        f"The protocol finds no exploitation: {held} of its 3 conditions"
        f" {'holds' if held == 1 else 'hold'}. It cannot say whether the text improved."
    )
