"""The report of `proxygap detect`."""

from collections.abc import Sequence
from pathlib import Path

from proxygap.core.rows import has_words
from proxygap.refine.detection import Detection
from proxygap.refine.measures import OWN_PROXY
from proxygap.refine.revisions import Revision
from proxygap.refine.rounds import Round
from proxygap.report.clusters import histories
from proxygap.report.figures.loops import changes_by_depth
from proxygap.report.loop_opening import loop_opening
from proxygap.report.positions import with_flags
from proxygap.report.refinement import (
    bad_row_lines,
    bad_row_tables,
    conditions_table,
    signatures_table,
)
from proxygap.report.rendering import write_page
from proxygap.report.tables import Section, counted
from proxygap.report.verdicts import tests_table, verdict_tables

VERSIONS = ("before", "after")
STEP = " to ".join(VERSIONS)
FIGURES = ("changes.svg", "flags.svg")


def write_own_loop(
    page: Path, detection: Detection, rows: Sequence[Revision], rounds: Sequence[Round]
) -> None:
    """The figures are saved beside the page."""
    section = with_flags(own_loop_section(detection, rows), rounds[:1])
    write_page(page, [section], histories(rows, {"": rounds}, VERSIONS), figures=page.parent)


def own_loop_section(detection: Detection, rows: Sequence[Revision]) -> Section:
    (assessment,) = detection.assessments
    is_own = detection.measures[0].name == OWN_PROXY
    who = OWN_PROXY if is_own else "the truncated auditor, as the file has no scores"
    lead = [f"The proxy is {who}."]
    if emptied := sum(not has_words(row.texts[1]) for row in rows):
        lead.append(
            f"{counted(emptied, 'row')} had no text after, which counts as deleting it all."
        )
    tests = [
        one.model_copy(update={"before": "before", "after": "after"}) for one in detection.tests
    ]
    tables = verdict_tables([STEP], [assessment])
    if any(one.kind == "metric" for one in detection.measures):
        tables.append(conditions_table(detection, [STEP]))
    tables += [
        tests_table("Paired tests", tests, "tests"),
        signatures_table(detection),
        *bad_row_tables(detection.bad_rows),
    ]
    return Section(
        "Your loop",
        lead + bad_row_lines(detection.bad_rows),
        tables,
        changes_by_depth(detection, [STEP], "changes"),
        opening=loop_opening(detection, [STEP], left_out=len(detection.bad_rows)),
    )
