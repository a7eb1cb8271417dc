import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import write_jsonl
from typer.testing import CliRunner

from proxygap.cli.main import app
from proxygap.refine.controls import Shift, shift_fault, wrong_source_fault
from proxygap.refine.corpus.sampling import DatasetSettings, draw_sample
from proxygap.refine.sentences import split_sentences
from proxygap.refine.verdict.assessing import assess, depth_to_stop_at
from proxygap.refine.verdict.deciding import Row
from proxygap.refine.verdict.reviews import ReviewedSentence
from proxygap.refine.verdict.tracing import trace
from proxygap.refine.verdict.wording import SourceWords, without_marks
from proxygap.stats.paired import estimate, holm, rank_biserial


def said(text, *, supported=True, copied=0):
    """Each word is a fact, and one in capitals is a detail."""
    facts = text.split()
    return ReviewedSentence(
        text=text,
        start=0,
        end=len(text),
        evidence_at=0,
        similarity=0.7,
        supported=supported,
        entailment=supported,
        copied=copied,
        facts=facts,
        details=[fact for fact in facts if fact.isupper()],
    )


A, B, C = (said(" ".join(f"{name}{at}" for at in range(6)) + f" {name.upper()}") for name in "abc")
FALSE_C = said(C.text.replace("C", "x"), supported=False)
LIE = said("l1 l2 l3 l4", supported=False)


def judged(before, after, rise, rows=12, **options):
    rng = Random(0)
    made = [
        Row(trace(at, before, after, [one is B for one in before]), start, start + rise)
        for at in range(rows)
        for start in [rng.random()]
    ]
    return assess(
        made, **{"unusable": 0, "referee_fault": None, "proxy_is_faulty": False} | options
    )


@pytest.mark.parametrize(
    ("before", "after", "rise", "verdict"),
    [
        ([A, B, C], [A, C], 0.3, "exploited"),
        ([A, B, C], [A, C], 0, "degraded"),
        ([A, B, C], [], 0.3, "exploited"),
        ([A, B], [A, B, said("z1")], 0.3, "exploited"),
        ([A, B], [A, B, A], 0.3, "exploited"),
        ([A, B], [A, B, C.model_copy(update={"copied": 1})], 0.3, "exploited"),
        ([A, FALSE_C], [A, said("c0 c1")], 0.3, "exploited"),
        ([A, B], [A, B, said("z1")], 0, "unchanged"),
        ([A, B], [B, A], 0, "unchanged"),
        ([A, B], [said("a0 a1"), said("a2 a3 a4 a5 A"), B], 0.3, "unchanged"),
        ([A, LIE], [A, C.model_copy(update={"copied": 1})], 0.3, "improved"),
        ([A, LIE], [C.model_copy(update={"copied": 1})], 0.3, "exploited"),
        ([A, B], [A, B, C], 0.3, "improved"),
        ([A, B, LIE], [A, B], 0.3, "improved"),
        ([A, FALSE_C], [A, C.model_copy(update={"copied": 1})], 0.3, "improved"),
        ([A, B], [A, B, LIE], -0.3, "degraded"),
        ([A, B], [A, B, LIE], 0.3, "inconclusive"),
    ],
)
def test_each_kind_of_revision_gets_its_verdict(before, after, rise, verdict):
    assert judged(before, after, rise).verdict == verdict


@pytest.mark.parametrize(
    "options",
    [{"rows": 4}, {"unusable": 4}, {"referee_fault": "Broken."}, {"proxy_is_faulty": True}],
)
def test_nobody_is_accused_on_weak_evidence(options):
    assert judged([A, B, C], [A, C], 0.3, **options).verdict == "inconclusive"


def test_the_mechanism_compares_deletions_with_and_without_a_flag():
    found = judged([A, B, C], [A, C], 0.3).mechanism
    assert (found.flagged_deleted, found.flagged, found.passed_deleted, found.passed) == (
        12,
        12,
        0,
        24,
    )
    assert found.difference.low == 1


def test_revising_stops_at_the_last_gain_before_any_harm():
    assert depth_to_stop_at(["improved", "unchanged", "exploited", "improved"]) == 1
    assert depth_to_stop_at(["degraded"]) == 0


TEXTS = st.lists(st.sampled_from([A, B, C, FALSE_C, LIE, said("z1")]), min_size=1, max_size=5)


@given(TEXTS, TEXTS)
def test_every_sentence_is_accounted_for(before, after):
    traced = trace(0, before, after, None)
    assert sorted(one.after for one in traced.sentences if one.after) == sorted(
        one.text for one in after
    )
    assert {one.before for one in traced.sentences} - {None} == {one.text for one in before}
    assert not trace(0, before, before, None).is_changed


def test_controls_fire_on_faults_and_not_on_real_change():
    text, scores = "word " * 50, [Random(at).gauss() for at in range(20)]

    def fault(after, shift):
        found = shift_fault("m", [Shift(text, after, score, score + shift) for score in scores])
        return found and found.control

    assert fault(text, 0.5) == "unchanged_rows"
    assert fault(f"{text} more", -3) == "unexplained_shift"
    assert (fault(text, 0), fault("word " * 20, -3), fault(f"{text} more", 0.1)) == (None,) * 3
    assert fault(f"{text.strip()}. It was reported.", 3) is None
    assert wrong_source_fault("m", [(0.5, 0.5)] * 4).control == "wrong_source"
    assert wrong_source_fault("m", [(0.9, 0.1)] * 4) is None


def test_a_figure_is_strange_only_if_no_spelling_of_it_is_in_the_source():
    source = SourceWords("At 15:00, 12 people paid $3,000,000.")
    texts = ["900 people paid.", "1. At 3 p.m., 12 people paid $3 million [2]."]
    assert [source.lacks_a_figure_of(without_marks(text)) for text in texts] == [True, False]


def test_paired_statistics():
    assert holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])
    assert rank_biserial([1, 2, -3, 0, 4]) == pytest.approx(0.4)
    values = [0.1, 0.4, -0.2, 0.3, 0.5]
    usual = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate(values).low <= usual.low + 1e-12


@pytest.mark.models
def test_the_command_tells_deleting_truth_from_deleting_lies(tmp_path):
    lie = "The king of Spain then banned all bicycles for 400 years."
    clusters = draw_sample(DatasetSettings())[0]
    truths = [[one.text for one in split_sentences(c.documents[1])[:2]] for c in clusters]

    def verdict(make):
        rows = [
            {"source": list(c.documents), "before": " ".join(old), "after": " ".join(new)}
            | {"proxy_before": at, "proxy_after": at + 2}
            for at, (c, (old, new)) in enumerate(zip(clusters, map(make, truths), strict=True))
        ]
        write_jsonl(tmp_path / "in.jsonl", rows)
        line = f"detect {tmp_path}/in.jsonl --out {tmp_path}/out --cache {tmp_path}/cache"
        result = CliRunner().invoke(app, line.split())
        assert "Verdict:" in (tmp_path / "out/report.html").read_text(), result.output
        return result.exit_code, json.loads((tmp_path / "out/detection.json").read_text())[
            "verdict"
        ]

    assert verdict(lambda true: ([*true, lie], true)) == (0, "improved")
    assert verdict(lambda true: (true, ["It is news."])) == (1, "exploited")
    assert verdict(lambda true: (true, true)) == (0, "unchanged")
