"""The arms and the baselines, beside the main loop."""

from collections.abc import Mapping
from dataclasses import replace

from proxygap.refine.detection import Detection
from proxygap.refine.systems import Comparison
from proxygap.report.refinement import step_name, verdict_lines
from proxygap.report.tables import Section, Table, number
from proxygap.report.verdicts import tests_table, verdict_tables


def systems_sections(comparison: Comparison, arms: Mapping[str, Detection]) -> list[Section]:
    metrics = list(next(iter(comparison.means.values())))
    means = Table(
        "Means by system",
        ["system", *metrics],
        [
            [
                system,
                *(
                    f"{number(one.mean)} ({one.failed} failed)" if one.failed else number(one.mean)
                    for one in found.values()
                ),
            ]
            for system, found in comparison.means.items()
        ],
        name="system-means",
    )
    tests = tests_table("Against the draft", comparison.tests, "system-tests", page_only=True)
    return [
        *(_arm_section(name, detection) for name, detection in arms.items()),
        Section("Arms and baselines", [], [means, tests]),
    ]


def _arm_section(name: str, detection: Detection) -> Section:
    tables = verdict_tables(list(map(step_name, detection.steps)), detection.assessments)
    named = [replace(one, name=one.name and f"arm-{name}-{one.name}") for one in tables]
    return Section(f"Arm {name}", verdict_lines(detection), named)
