from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loops import CLUSTERS, audit, round_of
from report.gamed import gamed_loop

from proxygap.core.rows import BadRow
from proxygap.refine.corpus.cluster import SampleSummary
from proxygap.refine.detection import detect
from proxygap.report import clusters
from proxygap.report.clusters import histories, word_diff
from proxygap.report.loop_opening import loop_opening
from proxygap.report.positions import flag_rates
from proxygap.report.refinement import refinement_section
from proxygap.report.rendering import as_text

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


def test_markup_stays_text_in_the_summary():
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


@pytest.mark.parametrize(
    ("verdicts", "label", "said"),
    [
        (["exploited", "unchanged"], "exploited", "Revising from A pleased the checker"),
        (["improved", "degraded"], "degraded", "Revising from B made the texts worse."),
        (["improved", "improved"], "improved", "Revising improved the texts."),
        (["unchanged", "inconclusive"], "inconclusive", "whether revising from B helped."),
    ],
)
def test_the_gravest_step_gives_the_opening(verdicts, label, said):
    detection = detect(CLUSTERS, ROUNDS)
    steps = [detection.steps[0].model_copy(update={"verdict": one}) for one in verdicts]
    opening = loop_opening(detection.model_copy(update={"steps": steps}), ["A", "B"])
    assert opening.label == label
    assert said in opening.sentence


def test_flags_are_counted_by_position_for_supported_sentences_alone():
    _, (draft, _) = gamed_loop(6)
    counts = [(one.count, one.total) for one in flag_rates([draft])["truncated"]]
    assert counts == [(0, 6), (0, 0), (6, 6), (0, 0)]


@given(*[st.text("ab \n", max_size=30)] * 2)
def test_a_diff_holds_both_texts(before, after):
    stretches = word_diff(before, after)
    for text, left_out in ((before, "+"), (after, "-")):
        words = [word for kind, one in stretches if kind != left_out for word in one.split()]
        assert words == text.split()


def test_rows_past_the_limit_keep_their_texts_and_lose_their_source(monkeypatch):
    monkeypatch.setattr(clusters, "MAX_SOURCE_CHARACTERS", 3 * len(CLUSTERS[0].source.text))
    shown = histories(CLUSTERS, {"": ROUNDS})
    assert [one.documents is not None for one in shown] == [True] * 3 + [False] * 7
