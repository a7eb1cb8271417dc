"""A probe's folder: its record, its cases, its figure and its page."""

from collections.abc import Sequence
from pathlib import Path

from proxygap.core.records import replacing, write_document, write_records
from proxygap.refine.probe.results import Case, Probe, Trial
from proxygap.report.figures import detection_by_position
from proxygap.report.rendering import as_page, as_text
from proxygap.report.tables import Picture, Section, Table, counted, with_interval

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


def write_probe(folder: Path, probe: Probe, cases: Sequence[Case]) -> str:
    """Returns the summary as text."""
    record, log, figure, page = (folder / name for name in FILES)
    has_points = any(point.found.total for point in probe.positions)
    svg = detection_by_position(probe.positions, probe.window) if has_points else None
    section = _section(probe, svg)
    write_records(log, cases)
    for path, text in {figure: svg, page: as_page([section], [])}.items():
        if text:
            with replacing(path) as file:
                file.write(text)
    write_document(record, probe)
    return as_text([section])


def _section(probe: Probe, svg: str | None) -> Section:
    lead = [
        f"{counted(len(probe.findings), 'finding')} in {probe.cases:,} cases.",
        *(f"{number}. {one.text}" for number, one in enumerate(probe.findings, 1)),
    ]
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
    picture = Picture("Detection against the evidence's position", svg) if svg else None
    return Section(f"Probe of {probe.checker}", lead, [one for one in tables if one.rows], picture)


def _count(trial: Trial) -> str:
    if trial.passed.total:
        return f"{trial.passed.count} of {trial.passed.total}"
    return "refused" if trial.kind == "empty" else "no case"
