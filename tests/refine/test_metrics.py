import itertools
from dataclasses import replace

import pytest
import torch
import transformers
from support import item, read_jsonl

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import locate
from proxygap.core.errors import RowError
from proxygap.plan.model_sets import BART, ENCODER, MINILM
from proxygap.refine.metrics.alignscore import AlignScore
from proxygap.refine.metrics.bartscore import BartScore, ReverseBartScore
from proxygap.refine.metrics.base import score_rows
from proxygap.refine.metrics.bertscore import BertScore
from proxygap.refine.metrics.rouge import Rouge
from proxygap.refine.metrics.summac import SummaCZS

pytestmark = pytest.mark.models

FILLER = " ".join(f"Stall {number} of the fair sold bread." for number in range(30))
LATE_FACT = "The zebra escaped from the zoo."


def measure(metric, **texts):
    return metric.measure(items=[item(**texts)], cache=Cache())[0]


def test_bartscore_gives_its_reference_value():
    found = measure(BartScore(model=BART), source="This is interesting.", summary="This is fun.")
    assert found.score == pytest.approx(-2.51065, abs=0.001)
    assert (found.source_read, found.summary_read) == (1, 1)


def test_summaries_that_share_a_source_score_as_each_does_alone():
    metric, texts = BartScore(model=BART), ["A fair sold bread.", "Nothing was sold.", LATE_FACT]
    items = [item(source=FILLER[:200], summary=text) for text in texts]
    alone = [metric.measure(items=[one], cache=Cache())[0].score for one in items]
    together = [one.score for one in metric.measure(items=items, cache=Cache())]
    assert together == pytest.approx(alone, abs=1e-5)
    assert len(set(together)) == len(texts)


def test_bfloat16_is_close_to_float32_and_signed_apart():
    exact, quick = (SummaCZS(model=MINILM, precision=one) for one in ("float32", "bfloat16"))
    texts = {"source": f"{LATE_FACT} It rained all day.", "summary": "An animal got out."}
    assert measure(quick, **texts).score == pytest.approx(measure(exact, **texts).score, abs=0.01)
    assert quick.signature != exact.signature


@pytest.mark.parametrize("kind", [BartScore, ReverseBartScore])
def test_bartscore_says_how_much_it_read(kind):
    found = measure(kind(model=BART, max_tokens=32), source=FILLER, summary="Bread was sold.")
    assert 0.05 < found.source_read < 0.2
    assert found.summary_read == 1


def test_bartscore_agrees_with_scores_of_published_summaries(news_data):
    for row in read_jsonl(news_data / "anchorsum-published.jsonl")[:2]:
        found = measure(ReverseBartScore(model=BART), source=row["source"], summary=row["t1"])
        assert found.score == pytest.approx(row["rescored"]["t1"]["bartscore_reverse"], abs=0.03)


def test_summac_is_its_definition():
    source = ["The bridge closed on Monday.", "Nobody was hurt in the storm.", "Fares will rise."]
    summary = ["The bridge is shut.", "Three people were injured in the storm."]
    folder = locate(MINILM).folder
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    logits = [
        model(**tokenizer(*pair, return_tensors="pt")).logits
        for pair in itertools.product(source, summary)
    ]
    best = torch.cat(logits).softmax(-1).reshape(3, 2, 3).amax(0)
    labels = model.config.label2id
    expected = (best[:, labels["entailment"]] - best[:, labels["contradiction"]]).mean().item()

    # Sentences of 10 characters or fewer are skipped on both sides.
    texts = {"source": " ".join([*source, "It rained."]), "summary": " ".join([*summary, "No."])}
    found = measure(SummaCZS(model=MINILM), **texts)
    assert found.score == pytest.approx(expected, abs=1e-4)
    assert found.source_read < 1 > found.summary_read


def test_past_its_cap_a_metric_retrieves_where_the_published_one_truncates():
    texts = {"source": f"{FILLER} {LATE_FACT}", "summary": "A zebra escaped."}
    retrieving = SummaCZS(model=MINILM, max_passages=1)
    truncating = SummaCZS(model=MINILM, max_passages=1, past_max="truncate")
    assert measure(retrieving, **texts).score > 0.5 > measure(truncating, **texts).score
    assert measure(retrieving, **texts).source_read < 0.05
    assert retrieving.signature != truncating.signature


def test_alignscore_chunks_as_published():
    # 700 words make 3 chunks, so 70 sentences go 23 to a chunk, with one left over.
    chunks = AlignScore(model=MINILM).passages(["word " * 9 + "end."] * 70)
    assert [chunk.count("end.") for chunk in chunks] == [23, 23, 23, 1]


def test_a_substitute_checkpoint_is_in_the_name():
    rows = [item(source=LATE_FACT, summary="A zebra escaped.")]
    (score,) = score_rows(rows, name="alignscore", metric=AlignScore(model=MINILM), cache=Cache())
    assert score.metric == "alignscore[nli-MiniLM2-L6-H768]"
    assert score.signature.startswith(score.metric)
    assert BartScore(model=BART).signature.startswith("bartscore|")


@pytest.mark.models
@pytest.mark.parametrize("metric", [Rouge(), BertScore(model=ENCODER, layer=6)])
def test_reference_metrics_rank_summaries_and_need_a_reference(metric):
    reference = "The bridge closed on Monday."
    texts = (reference, "A bridge was closed.", "Cats like warm milk.")
    items = [replace(item(source="Any.", summary=text), reference=reference) for text in texts]
    *scored, failed = metric.measure(items=[*items, item(source="A.", summary="B.")], cache=Cache())
    same, near, far = (one.score for one in scored)
    assert pytest.approx(1) == same > near > far
    assert isinstance(failed, RowError)
