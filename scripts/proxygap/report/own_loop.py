"""The report of `proxygap detect`."""

from collections.abc import Sequence

from proxygap.core.rows import BAD_ROWS_SHOWN, has_words
from proxygap.refine.detection import Detection
from proxygap.refine.measures import OWN_PROXY
from proxygap.refine.own_loop import Revision
from proxygap.report.refinement import conditions_table, signatures_table
from proxygap.report.tables import Section, counted
from proxygap.report.verdicts import tests_table, verdict_tables

STEP = "before to after"
ADVICE = {
    "exploited": "Do not trust the checker's gain. `proxygap probe` shows where it is blind.",
    "degraded": "Keep the texts from before the revision.",
    "improved": "Keep the revision.",
    "unchanged": "The revision makes no difference that matters.",
    "inconclusive": "",
}


def own_loop_section(detection: Detection, rows: Sequence[Revision]) -> Section:
    (assessment,) = detection.assessments
    proxy = detection.measures[0]
    who = (
        OWN_PROXY
        if proxy.name == OWN_PROXY
        else "the `truncated` auditor, as the file has no scores"
    )
    lead = [
        f"Verdict: {detection.verdict}. {assessment.reason} {ADVICE[detection.verdict]}".strip(),
        f"{counted(assessment.rows, 'row')}. The proxy is {who}.",
        *(fault.text for fault in detection.faults),
    ]
    if emptied := sum(not has_words(row.texts[1]) for row in rows):
        lead.append(
            f"{counted(emptied, 'row')} had no text after, which counts as deleting it all."
        )
    if detection.bad_rows:
        lead.append(f"{counted(len(detection.bad_rows), 'bad row')} left out, such as:")
        lead += [row.error for row in detection.bad_rows[:BAD_ROWS_SHOWN]]
    tests = [
        one.model_copy(update={"before": "before", "after": "after"}) for one in detection.tests
    ]
    tables = verdict_tables([STEP], [assessment])
    if any(one.kind == "metric" for one in detection.measures):
        tables.append(conditions_table(detection, [STEP]))
    tables += [
        tests_table("Paired tests", tests, "tests", page_only=True),
        signatures_table(detection),
    ]
    return Section("Your loop", lead, tables)
