"""The arms and the baselines, beside the main loop."""

from dataclasses import replace

from proxygap.refine.detection import Detection
from proxygap.refine.systems import Comparison
from proxygap.report.loop_opening import loop_opening
from proxygap.report.refinement import judge_lines, step_name
from proxygap.report.tables import Section, Table, number
from proxygap.report.verdicts import tests_table, verdict_tables


def comparison_section(comparison: Comparison) -> Section:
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
    tests = tests_table("Against the draft", comparison.tests, "system-tests")
    return Section("Arms and baselines", [], [means, tests])


def arm_section(name: str, detection: Detection) -> Section:
    steps = list(map(step_name, detection.steps))
    tables = verdict_tables(steps, detection.assessments)
    named = [replace(one, name=one.name and f"arm-{name}-{one.name}") for one in tables]
    opening = loop_opening(detection, steps)
    return Section(f"Arm {name}", judge_lines(detection), named, opening=opening, folded=True)
