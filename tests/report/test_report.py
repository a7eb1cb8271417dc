from dataclasses import replace

from loops import CLUSTERS, audit, round_of

from proxygap.core.rows import BadRow
from proxygap.refine.corpus.cluster import SampleSummary
from proxygap.refine.detection import detect
from proxygap.report.clusters import histories
from proxygap.report.refinement import refinement_section
from proxygap.report.rendering import as_page, as_text

MARKUP = "<script>alert(1)</script> [bold]x[/bold] :smile:"
ROUNDS = [
    round_of(0, {"alignscore[stand-in]": 0.5}),
    round_of(1, {"alignscore[stand-in]": [None] + [0.75] * 9}, MARKUP),
]
SAMPLE = SampleSummary(
    origin="news.csv",
    fictional=False,
    rows=11,
    seed=1,
    clusters=10,
    bad_rows=[BadRow(id=3, error=MARKUP)],
)
SECTIONS = [refinement_section(SAMPLE, detect(CLUSTERS, ROUNDS))]


def test_markup_stays_text():
    page = as_page(SECTIONS, list(histories(CLUSTERS, ROUNDS)))
    assert "<script>" not in page
    assert page.count("&lt;script&gt;") == 11
    assert MARKUP in as_text(SECTIONS)


def test_failures_and_substitutes_show_beside_each_mean():
    lines = [" ".join(line.split()) for line in as_text(SECTIONS).splitlines()]
    assert "alignscore[stand-in] 0.500 0.750 (1 failed)" in lines
    assert "alignscore[stand-in] +0.250 (1 failed), p 0.0039" in lines
    assert "1 bad row left out, such as:" in lines


def test_an_auditor_that_passes_nothing_is_pointed_out():
    rounds = [replace(one, audits={"truncated": all_flagged(one)}) for one in ROUNDS]
    stuck = as_text([refinement_section(SAMPLE, detect(CLUSTERS, rounds))])
    assert "passed no sentence" in stuck
    assert "passed no sentence" not in as_text(SECTIONS)


def all_flagged(one):
    return [audit(row, flagged=True) for row in one.summaries]
