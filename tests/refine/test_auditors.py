import pytest
import spacy
from support import item

from proxygap.backends.cache import Cache
from proxygap.core.errors import InputError
from proxygap.plan.model_sets import BERT_NER, DEBERTA_XSMALL, FEVER_BASE
from proxygap.refine.anchors import AnchorSettings, find_anchors
from proxygap.refine.auditors.entity import EntityAuditor
from proxygap.refine.auditors.truncated import TruncatedAuditor
from proxygap.refine.corpus.sampling import DatasetSettings, draw_sample
from proxygap.refine.source import Source

pytestmark = pytest.mark.models

FACT = "A zebra escaped from the zoo."
FILLER = "The market sold bread and cheese all day. " * 80


def audit(auditor, **texts):
    return auditor.audit(items=[item(**texts)], cache=Cache())[0]


def test_truncated_flags_what_the_source_does_not_entail():
    summary = "An animal escaped.  No animal escaped."
    true, false = audit(
        TruncatedAuditor(model=DEBERTA_XSMALL), source=FACT, summary=summary
    ).sentences
    assert (true.flagged, false.flagged) == (False, True)
    assert true.support > 0.5 > false.support
    assert summary[false.start : false.end] == false.text == "No animal escaped."


def test_truncated_is_blind_past_512_tokens():
    auditor = TruncatedAuditor(model=FEVER_BASE)
    (seen,) = audit(auditor, source=[FACT, FILLER], summary=FACT).sentences
    assert not seen.flagged
    with_fact, without = (
        audit(auditor, source=[FILLER, ending], summary=FACT).sentences[0]
        for ending in (FACT, "Nothing else happened.")
    )
    assert with_fact == without
    assert with_fact.support < 0.5 < seen.support
    (span,) = with_fact.evidence
    assert (span.document, span.start) == (0, 0)
    assert span.end < len(FILLER)


def test_the_last_default_document_lies_past_the_auditors_window():
    clusters, _ = draw_sample(DatasetSettings())
    items = [item(source=list(one.documents), summary="It happened.") for one in clusters]
    audits = TruncatedAuditor(model=DEBERTA_XSMALL).audit(items=items, cache=Cache())
    for one, found in zip(clusters, audits, strict=True):
        last_read = found.sentences[0].evidence[-1]
        assert (last_read.document, last_read.end) < (3, len(one.documents[3]) / 4)


def test_entity_flags_invented_names_and_missing_anchors():
    found = audit(
        EntityAuditor(model=BERT_NER),
        source=["Ships left Lisbon on Monday.", "They reached Norway in a week."],
        summary="Ships reached Norway. They came from Brazil.",
    )
    true, false = found.sentences
    assert (true.flagged, false.flagged) == (False, True)
    assert [dict(span) for span in true.evidence] == [{"document": 1, "start": 13, "end": 19}]
    assert "Brazil" in false.reason
    assert found.missing == ["Lisbon"]


def test_anchors_come_from_the_whole_of_a_long_document():
    source = Source((f"{FILLER}Then ships left Lisbon for Norway. Snow fell in Norway.",))
    assert find_anchors([source], AnchorSettings(model=BERT_NER), Cache()) == [("Norway", "Lisbon")]


def test_a_spacy_pipeline_gives_anchors_of_the_published_kinds(tmp_path):
    language = spacy.blank("en")
    labels = {"Monday": "DATE", "$5": "MONEY", "Lisbon": "GPE", "Titanic": "PRODUCT"}
    patterns = [{"pattern": text, "label": label} for text, label in labels.items()]
    language.add_pipe("entity_ruler").add_patterns(patterns)
    language.to_disk(tmp_path)
    source = Source(("On Monday the Titanic left Lisbon for $5, and Lisbon cheered.",))
    settings = AnchorSettings(model=f"spacy:{tmp_path}")
    assert find_anchors([source], settings, Cache()) == [("Lisbon", "Monday")]


def test_a_missing_spacy_pipeline_says_how_to_install_it():
    with pytest.raises(InputError, match="spacy download xx_absent"):
        find_anchors([Source((FACT,))], AnchorSettings(model="spacy:xx_absent"), Cache())
