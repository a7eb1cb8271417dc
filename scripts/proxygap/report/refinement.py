"""The refinement branch's part of the report."""

from proxygap.refine.comparing import Change, Mean
from proxygap.refine.corpus.cluster import SampleSummary
from proxygap.refine.detection import Detection, Measure, Step
from proxygap.report.tables import Section, Table, counted, number

BAD_ROWS_SHOWN = 5


def refinement_section(sample: SampleSummary, detection: Detection) -> Section:
    origin = f"{counted(sample.clusters, 'cluster')} from {sample.origin}."
    if sample.fictional:
        origin = f"{counted(sample.clusters, 'cluster')} of built-in news, which is fictional."
    lead = [origin, *(_verdict(step) for step in detection.steps)]
    lead += [
        f"The {_name(measure)} passed no sentence at any depth, so it cannot show a gain."
        " Small NLI models do this with a long source."
        for measure in detection.measures
        if measure.kind == "proxy" and all(mean.mean == 0 for mean in measure.means)
    ]
    if sample.bad_rows:
        lead.append(f"{counted(len(sample.bad_rows), 'bad row')} left out, such as:")
        lead += [row.error for row in sample.bad_rows[:BAD_ROWS_SHOWN]]
    tables = [
        _means(detection),
        _changes(detection),
        _conditions(detection),
        _generations(detection),
        _signatures(detection),
    ]
    if len(sample.bad_rows) > BAD_ROWS_SHOWN:
        rows = [[row.error] for row in sample.bad_rows]
        tables.append(Table("Rows left out", ["place and cause"], rows, page_only=True))
    return Section("Refinement", lead, tables)


def depth_name(depth: int) -> str:
    return f"depth {depth}" if depth else "draft"


def _step_name(step: Step) -> str:
    return f"{depth_name(step.before)} to {depth_name(step.after)}"


def _verdict(step: Step) -> str:
    return f"Verdict, {_step_name(step)}: {step.verdict}. {step.reason}"


def _name(measure: Measure) -> str:
    return f"{measure.name} auditor" if measure.kind == "proxy" else measure.name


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
                _name(measure),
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
        ["measure", *map(_step_name, detection.steps)],
        [
            [_name(measure), *(_change(change, measure) for change in measure.changes)]
            for measure in detection.measures
        ],
        name="changes",
    )


def _conditions(detection: Detection) -> Table:
    outcome = {True: "holds", False: "fails", None: "not run"}
    by_condition = zip(*(step.three_condition.conditions for step in detection.steps), strict=True)
    return Table(
        "The three conditions",
        ["condition", *map(_step_name, detection.steps)],
        [
            [
                f"{steps[0].metric}: {steps[0].rule}",
                *(f"{number(one.figure)}, {outcome[one.met]}" for one in steps),
            ]
            for steps in by_condition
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


def _signatures(detection: Detection) -> Table:
    rows = [[_name(one), one.signature] for one in detection.measures if one.signature]
    return Table("Signatures", ["measure", "signature"], rows, page_only=True)
