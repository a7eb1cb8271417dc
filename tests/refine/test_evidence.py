from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import item

from proxygap.backends.cache import Cache
from proxygap.plan.model_sets import FEVER_BASE
from proxygap.refine.auditors.base import audit_rows
from proxygap.refine.auditors.evidence import EvidenceAuditor
from proxygap.refine.auditors.sliding import SlidingAuditor
from proxygap.refine.evidence.gaps import find_gaps
from proxygap.refine.evidence.search import SourceIndex, passages_of
from proxygap.refine.evidence.statements import statements
from proxygap.refine.evidence.terms import content_stems
from proxygap.refine.planting import PLANTERS
from proxygap.refine.revising import flags_of

FILLER = " ".join(f"Stall {number} sold bread and cheese all day." for number in range(100, 400))
DOCUMENTS = [
    f"Ines Duarte founded the ferry line in 1998. She sold it to Nordkai for $12 million. {FILLER}",
    f'{FILLER} The harbour closed on Tuesday. "We will open again next spring," the mayor said.',
]
TRUE = [
    "Ines Duarte sold the ferry line to Nordkai for $12 million.",
    "Ines Duarte founded the ferry line in 1998, and the harbour closed on Tuesday.",
    'The mayor said, "We will open again next spring."',
]
FALSE = {
    "Ines Duarte sold the ferry line to Nordkai for $15 million.": "15",
    "Nordkai sold the ferry line to Ines Duarte.": "The sources",
    "The harbour closed on Friday.": "Friday",
    "The harbour did not close on Tuesday.": "contradict",
    "The harbour closed on Tuesday, and angry fishermen blocked several roads.": "fishermen",
    'The mayor said, "We plan to reopen in spring."': "quotation",
}


@pytest.fixture(scope="module")
def audit():
    row = item(source=DOCUMENTS, summary="\n\n".join(["Here is a summary:", *TRUE, *FALSE]))
    auditor = EvidenceAuditor(model=FEVER_BASE, evidence_words=50)
    return audit_rows([row], name="evidence", auditor=auditor, cache=Cache())[0]


@pytest.mark.models
def test_it_passes_what_any_part_of_the_sources_supports(audit):
    talk, sale, both, quotation = audit.sentences[:4]
    assert not any(one.flagged for one in (talk, sale, both, quotation))
    shown = [DOCUMENTS[span.document][span.start : span.end] for span in both.evidence[:3]]
    assert "Ines Duarte founded the ferry line in 1998." in shown
    assert "The harbour closed on Tuesday." in shown


@pytest.mark.models
def test_it_flags_each_kind_of_error_and_says_why(audit):
    for sentence in audit.sentences[4:]:
        assert sentence.flagged, sentence
        assert FALSE[sentence.text] in sentence.reason


@pytest.mark.models
def test_the_editor_gets_the_evidence_with_a_flag(audit):
    assert "$12 million" in flags_of(audit)[0]


@pytest.mark.models
def test_sliding_reads_past_the_first_window():
    row = item(source=[FILLER[:3000], "A zebra escaped."], summary="An animal escaped.")
    auditor = SlidingAuditor(model=FEVER_BASE, window_characters=900)
    (sentence,) = auditor.audit(items=[row], cache=Cache())[0].sentences
    assert not sentence.flagged
    assert sentence.evidence[-1].document == 1


def test_numbers_dates_and_names_match_in_any_spelling():
    assert content_stems("Twelve Cafés closed on Sept. 3rd for 1,500.0") == content_stems(
        "12 cafes close on September 3 for 1500"
    )
    assert {*content_stems("Twenty-five on 2020-03-05")} == {*content_stems("25 on March 5, 2020")}


def test_a_pronoun_is_named_only_where_nobody_else_could_be_meant():
    def second(first):
        return list(statements([first, "She left."]))[1][0].text

    assert second("Ines Duarte lived in Lisbon.") == "Ines Duarte left."
    assert second("Ines Duarte met Ana Lopes.") == "She left."
    assert second("Ines Duarte married an actress.") == "She left."


def test_a_passage_that_starts_with_a_pronoun_never_comes_alone():
    index = SourceIndex("Ann Lee runs the bakery. Tom Ray is a pilot. He was arrested on Friday.")
    assert sorted(index.cover(content_stems("Ann Lee was arrested."), [], 50)) == [0, 1, 2]


@pytest.mark.parametrize(
    ("sentence", "is_misquoted"),
    [
        ('He said "we will not give up the city".', False),
        ('The 12" pipe broke along with a 6" valve.', False),
        ("He said \u2018we shall keep fighting\u2019.", True),
    ],
)
def test_quotations(sentence, is_misquoted):
    index = SourceIndex('"We will not," the mayor said, "give up the city."')
    assert bool(find_gaps(sentence, index, [0]).misquoted) == is_misquoted


def test_talk_that_carries_a_claim_is_checked():
    assert next(statements(["Here is a summary of how the mayor stole:"]))


@given(st.text(alphabet="ab. \n|1é?", min_size=1).map("x{}".format), st.integers(1, 30))
def test_passages_point_into_the_source_and_evidence_keeps_to_its_budget(text, words):
    assert all(text[one.start : one.end] == one.text for one in passages_of(text))
    index = SourceIndex(text)
    chosen = index.cover(content_stems(text), [], words)
    sizes = [len(index.passages[at].text.split()) for at in chosen]
    assert len(chosen) == 1 or sum(sizes) <= words


@pytest.mark.parametrize("kind", PLANTERS)
def test_each_planted_error_changes_the_sentence(kind):
    sentence = "On Monday, Ines Duarte was paid 40 euros by Nordkai."
    assert PLANTERS[kind](sentence, Random(0)) not in (None, sentence)
    assert PLANTERS[kind]("Why not?", Random(0)) is None
