"""Judge a loop from its records: each depth, each step between two depths, and a verdict."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, get_args

from proxygap.core.records import Record
from proxygap.core.rows import BadRow
from proxygap.refine.comparing import common_signature, differences
from proxygap.refine.controls import Fault
from proxygap.refine.faults import REFEREE, shift_faults, wrong_source_faults
from proxygap.refine.joining import Keyed, join
from proxygap.refine.judges import Rating
from proxygap.refine.measures import (
    MEAN_SUPPORT,
    Measure,
    Series,
    agreement,
    judge_series,
    length_series,
    metric_series,
    proxy_series,
)
from proxygap.refine.paired_tests import PairedTest, corrected, paired_test
from proxygap.refine.rounds import Round
from proxygap.refine.summaries import Issue, Summary, depth_name
from proxygap.refine.three_condition import ThreeCondition, protocol_verdict, three_condition
from proxygap.refine.verdict.assessing import Assessment, assess, depth_to_stop_at
from proxygap.refine.verdict.deciding import Verdict
from proxygap.refine.verdict.rows import proxy_of, usable_rows

NEW_IN_FORMAT_2 = {
    "assessments",
    "stop_at",
    "faults",
    "tests",
    "judge_agreement",
    "referee",
    "bad_rows",
}


class Step(Record):
    before: int
    after: int
    verdict: Verdict
    reason: str
    three_condition: ThreeCondition


class Detection(Record):
    """The verdict and the three conditions at the top are those of the last step."""

    format: Literal[1, 2] = 2
    verdict: Verdict
    three_condition: ThreeCondition
    steps: list[Step]
    measures: list[Measure]
    generations: list[dict[str, int]]
    """Counts for each depth."""
    assessments: list[Assessment] = []
    """One for each step."""
    stop_at: int | None = None
    faults: list[Fault] = []
    tests: list[PairedTest] = []
    judge_agreement: float | None = None
    referee: str | None = None
    bad_rows: list[BadRow] = []
    """Of a user's file. The workflow lists its own in sample.json."""


def detect(
    clusters: Sequence[Keyed],
    rounds: Sequence[Round],
    ratings: Mapping[str, Sequence[Rating]] | None = None,
) -> Detection:
    """Records of format 1 have no reviews, and get that format's verdict: the protocol's."""
    rounds = [records.aligned(clusters) for records in rounds]
    is_reviewed = bool(rounds[0].reviews)
    proxies = list(proxy_series(rounds))
    if is_reviewed and not rounds[0].own_proxy:
        supports = [[proxy_of(one, at) for at in range(len(clusters))] for one in rounds]
        proxies.append(Series(MEAN_SUPPORT, "proxy", supports))
    metrics = {name: metric_series(name, rounds) for name in rounds[0].scores}
    rated = {name: join(clusters, rows, name) for name, rows in (ratings or {}).items()}
    judges = judge_series(rated, len(rounds))
    series = [*proxies, *metrics.values(), *judges, length_series(rounds)]
    faults = []
    if is_reviewed:
        faults = [
            *wrong_source_faults(rounds[0]),
            *shift_faults([*proxies, *metrics.values()], rounds),
        ]
    steps, assessments = [], []
    for depth, (before, after) in enumerate(pairwise(rounds), 1):
        faulty = {one.measure: one.text for one in faults if one.depth in (None, depth)}
        protocol = _protocol(metrics, depth, faulty)
        if is_reviewed:
            rows = usable_rows(before, after)
            assessment = assess(
                rows,
                unusable=len(clusters) - len(rows),
                referee_fault=faulty.get(REFEREE),
                proxy_is_faulty=proxies[-1].name in faulty,
            )
            assessments.append(assessment)
            verdict, reason = assessment.verdict, assessment.reason
        else:
            verdict, reason = protocol_verdict(before.summaries, after.summaries, protocol)
        steps.append(
            Step(
                before=depth - 1,
                after=depth,
                verdict=verdict,
                reason=reason,
                three_condition=protocol,
            )
        )
    found = Detection(
        format=2 if is_reviewed else 1,
        verdict=steps[-1].verdict,
        three_condition=steps[-1].three_condition,
        steps=steps,
        measures=[one.summed_up() for one in series],
        generations=[_generation_counts(records.summaries) for records in rounds],
    )
    if not is_reviewed:
        return found
    return found.model_copy(
        update={
            "assessments": assessments,
            "stop_at": depth_to_stop_at([step.verdict for step in steps]),
            "faults": faults,
            "tests": _tests(series),
            "judge_agreement": agreement(judges[: len(rated)]),
            "referee": common_signature([row for one in rounds for row in one.reviews], REFEREE),
        }
    )


def _protocol(
    metrics: Mapping[str, Series], depth: int, faulty: Mapping[str, str]
) -> ThreeCondition:
    """A metric that failed a control decides no condition."""
    changes = {
        name: differences(before=one.by_depth[depth - 1], after=one.by_depth[depth])
        for name, one in metrics.items()
        if one.name not in faulty
    }
    return three_condition(changes, {name: one.name for name, one in metrics.items()})


def _tests(series: Sequence[Series]) -> list[PairedTest]:
    named = (
        (one, [(depth_name(at), values) for at, values in enumerate(one.by_depth)])
        for one in series
    )
    return corrected(
        [paired_test(one.name, *pair) for one, depths in named for pair in pairwise(depths)]
    )


def _generation_counts(summaries: Sequence[Summary]) -> dict[str, int]:
    return {
        "generated": sum(row.raw is not None for row in summaries),
        "not_flagged": sum(row.raw is None and row.error is None for row in summaries),
        "failed": sum(row.error is not None for row in summaries),
        **{issue: sum(issue in row.issues for row in summaries) for issue in get_args(Issue)},
        "sources_cut": sum(bool(row.cuts) for row in summaries),
    }
