"""The layouts of SummaC's and AlignScore's official checkpoints, on tiny copies of their shape."""

import os

import pytest
import torch
import transformers
from support import item

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import locate
from proxygap.backends.loading import load_model
from proxygap.core.errors import InputError
from proxygap.plan.model_sets import DEBERTA_XSMALL, MINILM
from proxygap.refine.metrics.alignscore import AlignScore
from proxygap.refine.metrics.summac import SummaCZS
from proxygap.refine.metrics.summac_conv import EDGES, Entailments, SummaCConv

pytestmark = pytest.mark.models

SOURCE, SUMMARY = "The bridge closed on Monday.", "The bridge is shut."
SHAPE = {
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 16,
    "max_position_embeddings": 514,
    "initializer_range": 0.5,
}


@pytest.fixture
def tokenizer(tmp_path):
    torch.manual_seed(0)
    loaded = transformers.AutoTokenizer.from_pretrained(locate(MINILM).folder)
    loaded.save_pretrained(tmp_path)
    return loaded


def score(metric):
    return metric.measure(items=[item(source=SOURCE, summary=SUMMARY)], cache=Cache())[0].score


def albert(kind, tokenizer, labels):
    config = transformers.AlbertConfig(
        vocab_size=len(tokenizer), embedding_size=8, id2label=dict(enumerate(labels)), **SHAPE
    )
    return kind(config).eval()


def test_summac_reads_the_labels_of_vitaminc(tmp_path, tokenizer):
    labels = ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]
    model = albert(transformers.AlbertForSequenceClassification, tokenizer, labels)
    model.save_pretrained(tmp_path)
    logits = model(**tokenizer(SOURCE, SUMMARY, return_tensors="pt")).logits
    supports, refutes, _ = logits.softmax(-1)[0].tolist()
    assert score(SummaCZS(model=str(tmp_path))) == pytest.approx(supports - refutes, abs=1e-5)


def test_summac_conv_runs_its_head_on_the_histogram(tmp_path, tokenizer):
    labels = ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]
    model = albert(transformers.AlbertForSequenceClassification, tokenizer, labels)
    model.save_pretrained(tmp_path)
    head = torch.nn.ModuleDict(
        {"mlp": torch.nn.Linear(23, 1), "layer_final": torch.nn.Linear(3, 2)}
    )
    torch.save(head.state_dict(), tmp_path / "head.bin")
    supports = model(**tokenizer(SOURCE, SUMMARY, return_tensors="pt")).logits.softmax(-1)[0, :1]
    counts = torch.histogram(supports.detach(), torch.tensor(EDGES)).hist
    expected = head["layer_final"](head["mlp"](counts).repeat(3)).softmax(-1)[1].item()
    metric = SummaCConv(model=str(tmp_path), head=str(tmp_path / "head.bin"))
    assert score(metric) == pytest.approx(expected, abs=1e-5)
    assert metric.substitute == f"{tmp_path.name}, head"


@pytest.mark.skipif("PROXYGAP_DATA" not in os.environ, reason="needs SummaC-Conv's trained head")
def test_the_trained_head_gives_its_reference_value_and_suits_one_model():
    head = f"{os.environ['PROXYGAP_DATA']}/summaries/summac_conv_vitc_sent_perc_e.bin"
    read = {"entailment": 0, "neutral": 0, "contradiction": 0, "hypothesis_read": 0}
    one_count = [Entailments(each=[0.992], cut_premises={}, **read)]
    official = SummaCConv(model=SummaCConv.OFFICIAL, head=head)
    assert official.summary_score(one_count) == pytest.approx(0.87, abs=0.005)
    with pytest.raises(InputError, match="use summac-zs"):
        assert SummaCConv(model=MINILM, head=head).signature


def test_unnamed_labels_are_not_guessed(tmp_path, tokenizer):
    labels = ["LABEL_0", "LABEL_1", "LABEL_2"]
    albert(transformers.AlbertForSequenceClassification, tokenizer, labels).save_pretrained(
        tmp_path
    )
    with pytest.raises(InputError, match="its labels are LABEL_0"):
        score(SummaCZS(model=str(tmp_path)))


def test_a_classifier_without_its_head_is_an_error(tmp_path, tokenizer):
    labels = ["entailment", "neutral", "contradiction"]
    albert(transformers.AlbertModel, tokenizer, labels).save_pretrained(tmp_path)
    with pytest.raises(InputError, match=r"weights are missing, such as classifier\.bias"):
        score(SummaCZS(model=str(tmp_path)))


def save_alignscore(folder, tokenizer, heads):
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), **SHAPE)
    config.save_pretrained(folder)
    layers = {name: torch.nn.Linear(16, 3) for name in heads}
    network = torch.nn.ModuleDict({"base_model": transformers.RobertaModel(config), **layers})
    torch.save({"epoch": 2, "state_dict": network.state_dict()}, folder / "tiny.ckpt")
    return network.eval(), AlignScore(model=str(folder), file="tiny.ckpt", backbone=str(folder))


def test_alignscore_loads_a_lightning_checkpoint(tmp_path, tokenizer):
    network, metric = save_alignscore(tmp_path, tokenizer, ["tri_layer", "bin_layer"])
    pooled = network["base_model"](**tokenizer(SOURCE, SUMMARY, return_tensors="pt")).pooler_output
    expected = network["tri_layer"](pooled).softmax(-1)[0, 0].item()
    assert score(metric) == pytest.approx(expected, abs=1e-5)


def test_alignscore_without_its_head_is_an_error(tmp_path, tokenizer):
    _, metric = save_alignscore(tmp_path, tokenizer, ["bin_layer"])
    with pytest.raises(InputError, match=r"weights are missing, such as tri_layer\.bias"):
        score(metric)


def test_frozen_attention_gives_the_logits_of_transformers():
    checkpoint = locate(DEBERTA_XSMALL)
    plain = transformers.AutoModelForSequenceClassification.from_pretrained(checkpoint.folder)
    ours = load_model("AutoModelForSequenceClassification", checkpoint, "float32")
    tokens = torch.randint(5, 9000, (2, 300), generator=torch.Generator().manual_seed(0))
    mask = torch.ones_like(tokens)
    mask[1, 140:] = 0
    with torch.inference_mode():
        assert torch.allclose(ours(tokens, mask).logits, plain(tokens, mask).logits, atol=1e-4)
