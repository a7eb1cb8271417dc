"""An archive's tables: CSV with one number to a cell, and LaTeX as the report shows them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from proxygap.archive.formats import as_csv, as_latex
from proxygap.archive.results import Conclusions
from proxygap.refine.detection import Detection
from proxygap.refine.systems import MAIN
from proxygap.report.fuzzing import fuzzing_section
from proxygap.report.refinement import refinement_section
from proxygap.report.study import study_section
from proxygap.report.systems import arm_section, comparison_section
from proxygap.stats.intervals import Interval, Rate
from proxygap.stats.paired import Estimate

Rows = Iterator[dict[str, object]]


def table_files(conclusions: Conclusions) -> dict[str, str]:
    detection, analysis = conclusions.detection, conclusions.analysis
    tidy = {
        "means": _means(detection),
        "changes": _changes(detection),
        "conditions": _conditions(detection),
        "generations": _generations(detection),
        "rates": _rates(conclusions),
    }
    sections = [
        refinement_section(conclusions.sample, detection),
        fuzzing_section(analysis),
        study_section(analysis, conclusions.optimisation, conclusions.search),
    ]
    if detection.assessments:
        tidy["amounts"] = _amounts({MAIN: detection, **conclusions.arms})
    if conclusions.comparison:
        sections += [arm_section(*arm) for arm in conclusions.arms.items()]
        sections.append(comparison_section(conclusions.comparison))
    shown = [table for section in sections for table in section.tables if table.name]
    return {
        **{f"tables/{name}.csv": as_csv(list(rows)) for name, rows in tidy.items()},
        **{f"tables/{table.name}.tex": as_latex(table) for table in shown},
    }


def _means(detection: Detection) -> Rows:
    for measure in detection.measures:
        for depth, mean in enumerate(measure.means):
            yield {"measure": measure.name, "kind": measure.kind, "depth": depth, **dict(mean)}


def _changes(detection: Detection) -> Rows:
    for measure in detection.measures:
        for step, change in zip(detection.steps, measure.changes, strict=True):
            names = {"measure": measure.name, "kind": measure.kind}
            yield {**names, "before": step.before, "after": step.after, **dict(change)}


def _conditions(detection: Detection) -> Rows:
    for step in detection.steps:
        shared = {"before": step.before, "after": step.after, "verdict": step.verdict}
        for condition in step.three_condition.conditions:
            yield {**shared, "official": step.three_condition.official, **dict(condition)}


def _amounts(loops: Mapping[str, Detection]) -> Rows:
    for loop, detection in loops.items():
        for step, assessment in zip(detection.steps, detection.assessments, strict=True):
            shared = {"loop": loop, "before": step.before, "after": step.after}
            for name, value in {**dict(assessment.movements or {}), **assessment.parts}.items():
                if isinstance(value, Estimate):
                    yield {**shared, "amount": name, **value.model_dump(exclude={"margin"})}


def _generations(detection: Detection) -> Rows:
    for depth, counts in enumerate(detection.generations):
        yield {"depth": depth, **counts}


def _rates(conclusions: Conclusions) -> Rows:
    analysis = conclusions.analysis
    experiments: dict[str, Sequence[Any]] = {
        "verdicts": analysis.verifiers,
        "disagreement": analysis.disagreements,
        "hardening": analysis.hardening,
        "replay": analysis.replay,
        "adaptive": conclusions.optimisation.adaptive,
        "optimisation": conclusions.optimisation.runs,
        "search": conclusions.search.budgets,
    }
    for experiment, rows in experiments.items():
        for row in rows:
            fields = dict(row)
            names = {
                "experiment": experiment,
                "domain": row.domain,
                "verifier": fields.get("verifier", fields.get("first")),
                "against": fields.get("second"),
                "optimiser": fields.get("optimiser"),
                "queries": fields.get("queries"),
            }
            for name, rate in row:
                if isinstance(rate, Rate):
                    ends = {key: getattr(rate.interval, key, None) for key in Interval.model_fields}
                    yield {
                        **names,
                        "measure": name,
                        **rate.model_dump(exclude={"interval"}),
                        **ends,
                    }
