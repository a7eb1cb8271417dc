"""Teacher-forced scoring with an encoder-decoder model."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from proxygap.backends.checkpoints import Checkpoint
from proxygap.backends.likelihood import Likelihood
from proxygap.backends.loading import (
    DEVICE,
    load_model,
    load_tokenizer,
    token_limit,
    torch,
    transformers,
)
from proxygap.core.errors import InputError


class Encoded(NamedTuple):
    states: Any
    keys_and_values: Any
    """Of the states, for the decoder. The first target fills them in for the others."""
    characters_read: int


@dataclass(frozen=True)
class Seq2Seq:
    model: Any
    tokenizer: Any
    max_tokens: int

    @torch.inference_mode()
    def encode(self, text: str) -> Encoded:
        ids, read = self._tokenize(text)
        return Encoded(self.model.get_encoder()(input_ids=ids), transformers.DynamicCache(), read)

    @torch.inference_mode()
    def likelihood(self, given: Encoded, target: str) -> Likelihood:
        ids, read = self._tokenize(target)
        logits = self.model(
            encoder_outputs=given.states,
            decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(labels=ids),
            cache=transformers.EncoderDecoderCache(
                transformers.DynamicCache(), given.keys_and_values
            ),
            use_cache=True,
        ).logits
        loss = torch.nn.functional.cross_entropy(logits[0].float(), ids[0])
        return Likelihood(
            mean_log_probability=round(-loss.item(), 6),
            given_read=given.characters_read,
            target_read=read,
        )

    def _tokenize(self, text: str) -> tuple[torch.Tensor, int]:
        encoded = self.tokenizer(
            text, truncation=True, max_length=self.max_tokens, return_offsets_mapping=True
        )
        read = max(end for _, end in encoded["offset_mapping"])
        return torch.tensor([encoded["input_ids"]], device=DEVICE), read


@lru_cache(maxsize=1)
def load_seq2seq(checkpoint: Checkpoint, precision: str, max_tokens: int) -> Seq2Seq:
    model = load_model("AutoModelForSeq2SeqLM", checkpoint, precision)
    tokenizer = load_tokenizer(checkpoint, split_special_tokens=True, truncation_side="right")
    if max_tokens > (limit := token_limit(model, tokenizer)):
        raise InputError(f"{checkpoint.name} reads at most {limit} tokens, not {max_tokens}")
    return Seq2Seq(model, tokenizer, max_tokens)
