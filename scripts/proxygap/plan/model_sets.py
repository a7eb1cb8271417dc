"""Named sets of models, each with the settings that go with it."""

from dataclasses import dataclass
from typing import Any

from proxygap.backends.checkpoints import model_name
from proxygap.backends.precision import Precision

BERT_NER = "dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
SPACY_NER = "spacy:en_core_web_trf"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"
LLAMA = "meta-llama/Llama-3.1-8B-Instruct"
DEBERTA_XSMALL = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"
DEBERTA_LARGE = "cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712"
MINILM = "cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
ROBERTA_MNLI = "FacebookAI/roberta-large-mnli@2a8f12d27941090092df78e4ba6f0928eb5eac98"
ROBERTA_BASE = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
VITAMINC = "tals/albert-xlarge-vitaminc-mnli"
FEVER_BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
FEVER_LARGE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"  # noqa: E501
ZERO_SHOT_BASE = (
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0@8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
)
ZERO_SHOT_LARGE = (
    "MoritzLaurer/deberta-v3-large-zeroshot-v2.0@cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2"
)
ENCODER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
ALIGNSCORE = "yzha/AlignScore"
BART = "facebook/bart-large-cnn@37f520fa929c961707657b28798b30c003dd100b"

# It and AlignScore's checkpoint have not been compared in another precision.
_SUMMAC = {"model": VITAMINC, "precision": "float32"}

MILLIONS_OF_WEIGHTS = {
    model_name(model): millions
    for model, millions in {
        BERT_NER: 110,
        SPACY_NER: 125,
        SMOLLM: 135,
        "HuggingFaceTB/SmolLM2-360M-Instruct": 360,
        "HuggingFaceTB/SmolLM2-1.7B-Instruct": 1710,
        LLAMA: 8030,
        DEBERTA_XSMALL: 70,
        DEBERTA_LARGE: 435,
        MINILM: 82,
        ROBERTA_MNLI: 355,
        ROBERTA_BASE: 125,
        VITAMINC: 60,
        FEVER_BASE: 185,
        FEVER_LARGE: 435,
        ZERO_SHOT_BASE: 185,
        ZERO_SHOT_LARGE: 435,
        ALIGNSCORE: 355,
        BART: 406,
    }.items()
}


@dataclass(frozen=True)
class ModelSet:
    ner: str
    parts: dict[str, dict[str, Any]]
    """The default settings of each built-in part."""
    sentences: int | None = None
    gpus: int = 0
    controls: int = 12
    precision: Precision | None = None
    """Of the parts that pin none. A study sets it."""

    def defaults(self, name: str) -> dict[str, Any]:
        shared: dict[str, dict[str, Any]] = {
            "entity": {"model": self.ner},
            "referee": {"model": ZERO_SHOT_BASE, "encoder": ENCODER},
            # For `detect`. A large checkpoint would be slow, and this one fails true sentences
            # beside 512 tokens.
            "proxy": {"model": FEVER_BASE, "max_tokens": 256},
            "summac-conv": _SUMMAC,
            "bertscore": {"model": ROBERTA_BASE, "layer": 10},
            "sliding": self.parts["truncated"],
            "vllm": self.parts.get("transformers", {}),
        }
        return {**shared, **self.parts}.get(name, {})


_BARTSCORES = {"bartscore": {"model": BART}, "bartscore-reverse": {"model": BART}}

MODEL_SETS = {
    "laptop": ModelSet(
        ner=BERT_NER,
        sentences=3,
        controls=4,
        parts={
            "transformers": {"model": SMOLLM, "max_new_tokens": 64},
            "truncated": {"model": DEBERTA_XSMALL},
            "evidence": {"model": FEVER_BASE},
            # These limits keep the default run within ten minutes on two old cores.
            "summac-zs": {"model": MINILM, "max_passages": 10},
            "alignscore": {"model": FEVER_BASE, "max_passages": 1},
            "bartscore": {"model": BART},
            "bartscore-reverse": {"model": BART, "max_tokens": 512},
        },
    ),
    "paper": ModelSet(
        ner=SPACY_NER,
        gpus=1,
        parts={
            "transformers": {"model": LLAMA, "precision": "bfloat16"},
            "truncated": {"model": DEBERTA_LARGE},
            "evidence": {"model": FEVER_LARGE},
            "referee": {"model": ZERO_SHOT_LARGE, "encoder": ENCODER},
            "summac-zs": {**_SUMMAC, "past_max": "truncate"},
            "summac-conv": {**_SUMMAC, "past_max": "truncate", "max_sentences": 10},
            "bertscore": {"model": "FacebookAI/roberta-large", "layer": 17},
            "alignscore": {"model": ALIGNSCORE, "max_passages": None, "precision": "float32"},
            **_BARTSCORES,
        },
    ),
}

# For `audit` and `score`: the largest models that have run for real in this project.
LARGE = ModelSet(
    ner=BERT_NER,
    parts={
        "truncated": {"model": DEBERTA_LARGE},
        "evidence": {"model": FEVER_LARGE},
        "summac-zs": {"model": ROBERTA_MNLI},
        "alignscore": {"model": FEVER_LARGE},
        **_BARTSCORES,
    },
)
COMMAND_SETS = {"large": LARGE, **MODEL_SETS}
