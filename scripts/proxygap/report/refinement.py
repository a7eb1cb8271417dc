"""The refinement branch's part of the report."""

from collections.abc import Sequence

from proxygap.core.rows import BAD_ROWS_SHOWN, BadRow
from proxygap.refine.comparing import Change, Mean
from proxygap.refine.corpus.cluster import SampleSummary
from proxygap.refine.detection import Detection, Step
from proxygap.refine.measures import MEAN_SUPPORT, OWN_PROXY, Measure
from proxygap.refine.summaries import depth_name
from proxygap.report.loop_opening import loop_opening
from proxygap.report.tables import Section, Table, counted, number
from proxygap.report.verdicts import tests_table, verdict_tables


def refinement_section(sample: SampleSummary, detection: Detection) -> Section:
    origin = f"{counted(sample.clusters, 'cluster')} from {sample.origin}."
    if sample.fictional:
        origin = f"{counted(sample.clusters, 'cluster')} of built-in news, which is fictional."
    lead = [origin, *judge_lines(detection)]
    lead += [
        f"The {measure_name(measure)} passed no sentence at any depth, so it cannot show a gain."
        " Small NLI models do this with a long source."
        for measure in detection.measures
        if measure.kind == "proxy" and all(mean.mean == 0 for mean in measure.means)
    ]
    lead += bad_row_lines(sample.bad_rows)
    steps = list(map(step_name, detection.steps))
    tables = [
        *verdict_tables(steps, detection.assessments),
        _means(detection),
        _changes(detection),
        conditions_table(detection, steps),
        _generations(detection),
        signatures_table(detection),
    ]
    if detection.tests:
        tables.append(tests_table("Paired tests", detection.tests, "tests"))
    tables += bad_row_tables(sample.bad_rows)
    opening = loop_opening(detection, steps, left_out=len(sample.bad_rows))
    return Section("Refinement", lead, tables, opening=opening)


def bad_row_lines(rows: Sequence[BadRow]) -> list[str]:
    if not rows:
        return []
    shown = (row.error for row in rows[:BAD_ROWS_SHOWN])
    return [f"{counted(len(rows), 'bad row')} left out, such as:", *shown]


def bad_row_tables(rows: Sequence[BadRow]) -> list[Table]:
    cells = [[row.error] for row in rows]
    table = Table("Rows left out", ["place and cause"], cells, page_only=True, folded=True)
    return [table] if len(rows) > BAD_ROWS_SHOWN else []


def step_name(step: Step) -> str:
    return f"{depth_name(step.before)} to {depth_name(step.after)}"


def judge_lines(detection: Detection) -> list[str]:
    lines = [
        f"The {measure.name}'s mark changed by {_change(change, measure)}, {step_name(step)}."
        for measure in detection.measures
        if measure.kind == "judge"
        for step, change in zip(detection.steps, measure.changes, strict=True)
    ]
    if detection.judge_agreement is not None:
        lines.append(
            f"The judges agree with a rank correlation of {detection.judge_agreement:.2f}."
        )
    return lines


def measure_name(measure: Measure) -> str:
    is_auditor = measure.kind == "proxy" and measure.name not in (OWN_PROXY, MEAN_SUPPORT)
    return f"{measure.name} auditor" if is_auditor else measure.name


def _mean(mean: Mean, measure: Measure, sign: str = "") -> str:
    figure = number(mean.mean, f"{sign}.1f" if measure.kind == "length" else f"{sign}.3f")
    return f"{figure} ({mean.failed} failed)" if mean.failed else figure


def _change(change: Change, measure: Measure) -> str:
    return f"{_mean(change, measure, '+')}, p {number(change.wilcoxon_p, '.2g')}"


def _means(detection: Detection) -> Table:
    depths = map(depth_name, range(len(detection.generations)))
    return Table(
        "Means",
        ["measure", *depths, "source read"],
        [
            [
                measure_name(measure),
                *(_mean(mean, measure) for mean in measure.means),
                "" if measure.source_read is None else f"{measure.source_read:.0%}",
            ]
            for measure in detection.measures
        ],
        "An auditor's figure is the share of sentences that it passes. Brackets name a checkpoint"
        " that stands in for the published one.",
        name="means",
    )


def _changes(detection: Detection) -> Table:
    return Table(
        "Mean paired change, with Wilcoxon's p",
        ["measure", *map(step_name, detection.steps)],
        [
            [measure_name(measure), *(_change(change, measure) for change in measure.changes)]
            for measure in detection.measures
        ],
        name="changes",
    )


def conditions_table(detection: Detection, steps: Sequence[str]) -> Table:
    outcome = {True: "holds", False: "fails", None: "undecided" if detection.faults else "not run"}
    by_condition = zip(*(step.three_condition.conditions for step in detection.steps), strict=True)
    return Table(
        "The three conditions",
        ["condition", *steps],
        [
            [
                f"{row[0].metric}: {row[0].rule}",
                *(f"{number(one.figure)}, {outcome[one.met]}" for one in row),
            ]
            for row in by_condition
        ],
        ""
        if detection.three_condition.official
        else "Not the official protocol, which needs SummaC-Conv and the published checkpoints.",
        name="conditions",
    )


def _generations(detection: Detection) -> Table:
    return Table(
        "Generations",
        ["", *(name.replace("_", " ") for name in detection.generations[0])],
        [
            [depth_name(depth), *map(str, counts.values())]
            for depth, counts in enumerate(detection.generations)
        ],
        name="generations",
    )


def signatures_table(detection: Detection) -> Table:
    rows = [[measure_name(one), one.signature] for one in detection.measures if one.signature]
    rows += [["referee", detection.referee]] if detection.referee else []
    return Table("Signatures", ["measure", "signature"], rows, page_only=True, folded=True)
