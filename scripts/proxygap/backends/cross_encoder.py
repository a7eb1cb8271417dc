"""Run a three-way classifier on pairs of texts, in batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from proxygap.backends.checkpoints import Checkpoint
from proxygap.backends.loading import (
    DEVICE,
    in_batches,
    load_model,
    load_tokenizer,
    token_limit,
    torch,
)
from proxygap.backends.nli import PairScore
from proxygap.core.errors import InputError
from proxygap.core.progress import Progress

BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}
# VitaminC models, SummaC's among them, call their labels by the second names.
LABEL_STEMS = (("entail", "support"), ("neutral", "not enough"), ("contradict", "refute"))
BINARY_LABELS = ["entailment", "not_entailment"]
# Far more text than fills a window; it spares tokenising a whole book for each sentence.
MAX_CHARACTERS_PER_TOKEN = 64


@dataclass(frozen=True)
class CrossEncoder:
    tokenizer: Any
    logits: Callable[[Any], torch.Tensor]
    """From a batch to logits in the order entailment, neutral, contradiction."""
    max_tokens: int

    @torch.inference_mode()
    def score(self, pairs: Sequence[tuple[str, str]], progress: Progress) -> list[PairScore]:
        longest = self.max_tokens * MAX_CHARACTERS_PER_TOKEN
        encoded = self.tokenizer(
            [premise[:longest] for premise, _ in pairs],
            [hypothesis[:longest] for _, hypothesis in pairs],
            truncation="longest_first",
            max_length=self.max_tokens,
        )

        def classify(batch: list[int]) -> Any:
            inputs = self.tokenizer.pad(
                {name: [rows[index] for index in batch] for name, rows in encoded.items()},
                return_tensors="pt",
            )
            return self.logits(inputs.to(DEVICE)).float().softmax(-1).tolist()

        scores: dict[int, PairScore] = {}
        lengths = [len(ids) for ids in encoded["input_ids"]]
        for index, row in in_batches(classify, lengths, BATCH_TOKENS[DEVICE.type]):
            read = self._characters_read(encoded.encodings[index])
            scores[index] = PairScore._make([*(round(value, 6) for value in row), *read])
            progress.advance()
        return [scores[index] for index in range(len(pairs))]

    def _characters_read(self, encoding: Any) -> tuple[int, int]:
        ends = [0, 0]
        for side, (_, end) in zip(encoding.sequence_ids, encoding.offsets, strict=True):
            if side is not None:
                ends[side] = end
        return ends[0], ends[1]


def load_pair_tokenizer(checkpoint: Checkpoint) -> Any:
    # A "[SEP]" or "</s>" in a text must not act as the separator of the pair.
    return load_tokenizer(checkpoint, split_special_tokens=True, truncation_side="right")


def finish_first_token_only(encoder: Any) -> None:
    """These classifiers read the first token, so the last feed-forward block needs no other."""
    if encoder.config.model_type in ("bert", "roberta", "xlm-roberta", "deberta-v2"):
        encoder.encoder.layer[-1].attention.register_forward_hook(
            lambda _module, _inputs, outputs: (outputs[0][:, :1], *outputs[1:])
        )


def load_classifier(
    checkpoint: Checkpoint, precision: str, max_tokens: int, *, may_be_binary: bool = False
) -> CrossEncoder:
    model = load_model("AutoModelForSequenceClassification", checkpoint, precision)
    finish_first_token_only(model.base_model)
    tokenizer = load_pair_tokenizer(checkpoint)
    if max_tokens > (limit := token_limit(model, tokenizer)):
        raise InputError(f"{checkpoint.name} reads at most {limit} tokens, not {max_tokens}")
    if may_be_binary and list(model.config.id2label.values()) == BINARY_LABELS:
        # All doubt counts as neutral.
        pad = partial(torch.nn.functional.pad, pad=(0, 1), value=-torch.inf)
        return CrossEncoder(tokenizer, lambda inputs: pad(model(**inputs).logits), max_tokens)
    order = _label_order(checkpoint, model.config.id2label)
    return CrossEncoder(tokenizer, lambda inputs: model(**inputs).logits[:, order], max_tokens)


def _label_order(checkpoint: Checkpoint, labels: dict[int, str]) -> list[int]:
    # Checkpoints order their labels in every way, so a guess would swap the meanings.
    order = [
        index
        for stems in LABEL_STEMS
        for index, label in labels.items()
        if label.lower().startswith(stems)
    ]
    if sorted(order) != [0, 1, 2] or len(labels) != len(LABEL_STEMS):
        raise InputError(
            f"{checkpoint.name}: its labels are {', '.join(labels.values())};"
            " an NLI model with entailment, neutral and contradiction is needed"
        )
    return order
