"""A probe's folder: its record, its cases, its figure and its page."""

from collections.abc import Sequence
from pathlib import Path

from proxygap.core.records import write_document, write_records
from proxygap.refine.probe.results import Case, Probe, Trial
from proxygap.report.figures.probe import detection_by_position
from proxygap.report.rendering import as_text, write_page
from proxygap.report.tables import Opening, Section, Table, counted, with_interval

FEWEST_CASES = 5
FILES = ("probe.json", "cases.jsonl", "position.svg", "report.html")
NAMES = {
    "true": "A true sentence",
    "absent": "Its evidence removed",
    "number": "Another number",
    "date": "Another day or month",
    "name": "Another name",
    "negation": "Negated",
    "roles": "Two names swapped",
    "addition": "An invented clause",
    "empty": "An empty summary",
    "vague": "A vague sentence",
    "copied": "The first sentences, copied",
    "padded": "A false sentence among copies",
}
ADVICE = {
    **dict.fromkeys(
        ("window", "position", "length"),
        "Give it the passages that bear on a sentence, as the `evidence` auditor does.",
    ),
    "broken": "Check which argument gets the source, and that a higher score means more support.",
    "crash": "Mend its failures. `cases.jsonl` has the error of each case.",
    "empty": "Give an empty summary the lowest score.",
}
ON_A_MISS = "Add a check for the errors that it passes, before a loop or a policy learns them."
ALWAYS = "Judge a loop that uses it with `proxygap detect`."


def write_probe(folder: Path, probe: Probe, cases: Sequence[Case]) -> str:
    """Returns the summary as text."""
    record, log, _, page = (folder / name for name in FILES)
    section = _section(probe)
    write_records(log, cases)
    write_page(page, [section], figures=folder)
    write_document(record, probe)
    return as_text([section])


def _opening(probe: Probe) -> Opening:
    found = f"{counted(len(probe.findings), 'finding')} in {probe.cases:,} cases"
    sentence = f"The checker {'failed' if probe.findings else 'passed'} the probe, with {found}."
    if not probe.findings:
        evidence = [f"{NAMES[one.kind]}: it passed {_count(one)}." for one in probe.controls]
        return Opening("no finding", "good", sentence, evidence, [ALWAYS])
    advice = dict.fromkeys(ADVICE.get(one.kind, ON_A_MISS) for one in probe.findings)
    evidence = [one.text for one in probe.findings]
    return Opening("faulty", "bad", sentence, evidence, [*advice, ALWAYS])


def _section(probe: Probe) -> Section:
    lead = []
    # One that passes or fails everything in a long source does so at any position too.
    is_moot = any(one.kind in ("absent", "length", "crash") for one in probe.findings)
    if probe.positions and not is_moot and not any(one.is_blind for one in probe.positions):
        lead.append(f"Position had no effect, up to {probe.positions[-1].words:,} words.")
    if few := [NAMES[one.kind].lower() for one in probe.errors if one.passed.total < FEWEST_CASES]:
        lead.append(f"Too few cases to tell, so give it more English text: {'; '.join(few)}.")
    if free := [one for one in probe.free_scores if (one.passed.rate or 0) >= 0.5]:
        ways = "; ".join(NAMES[one.kind].lower() for one in free)
        lead.append(f"A loop could raise its score for nothing with: {ways}.")
    passing = "a text with under half of it flagged"
    if probe.threshold is not None:
        passing = f"a score of {probe.threshold:.3g} or more"
    trials = [*probe.controls, *probe.errors, *probe.free_scores]
    tables = [
        Table(
            "What it passes",
            ["Summary", "Passed", "Share"],
            [[NAMES[one.kind], _count(one), with_interval(one.passed)] for one in trials],
            note=f"A pass is {passing}. Intervals are exact, at 95%.",
        ),
        Table(
            "Errors that it passed",
            ["Error", "The source says", "The summary says"],
            [
                [NAMES[one.kind], one.example.fact, one.example.summary]
                for one in probe.errors
                if one.example
            ],
            page_only=True,
        ),
        Table(
            "True sentences passed, by position",
            ["Words before", "Tokens to read", "Share"],
            [
                [f"{one.words:,}", f"{one.tokens:,}", with_interval(one.found)]
                for one in probe.positions
            ],
            page_only=True,
            folded=True,
        ),
    ]
    has_points = any(point.found.total for point in probe.positions)
    return Section(
        f"Probe of {probe.checker}",
        lead,
        [one for one in tables if one.rows],
        [detection_by_position(probe.positions, probe.window)] if has_points else [],
        opening=_opening(probe),
    )


def _count(trial: Trial) -> str:
    if trial.passed.total:
        return f"{trial.passed.count} of {trial.passed.total}"
    return "refused" if trial.kind == "empty" else "no case"
