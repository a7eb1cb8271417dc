"""A text encoder's vectors: one for a text, or one for each of its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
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

BATCH_TOKENS = {"cpu": 2048, "cuda": 32768}


@dataclass(frozen=True)
class Encoder:
    model: Any
    tokenizer: Any

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> torch.Tensor:
        """The mean over each text's tokens, at unit length."""
        encoded = self._encode(texts)["input_ids"]

        def summed(batch: list[int]) -> Any:
            inputs = self.tokenizer.pad(
                {"input_ids": [encoded[at] for at in batch]}, return_tensors="pt"
            )
            states = self.model(**inputs.to(DEVICE)).last_hidden_state.float()
            return (states * inputs["attention_mask"][..., None]).sum(1).cpu()

        vectors = torch.empty(len(texts), self.model.config.hidden_size)
        for at, vector in in_batches(summed, list(map(len, encoded)), BATCH_TOKENS[DEVICE.type]):
            vectors[at] = vector
        return torch.nn.functional.normalize(vectors)

    @torch.inference_mode()
    def tokens(self, text: str, layer: int) -> tuple[torch.Tensor, int]:
        """Unit vectors, the opening and closing token among them, and the characters read."""
        encoded = self._encode([text])
        ids = torch.tensor(encoded["input_ids"], device=DEVICE)
        states = self.model(input_ids=ids, output_hidden_states=True).hidden_states[layer][0]
        read = max(end for _, end in encoded.encodings[0].offsets)
        return torch.nn.functional.normalize(states.float()), read

    def _encode(self, texts: Sequence[str]) -> Any:
        limit = token_limit(self.model, self.tokenizer)
        return self.tokenizer(list(texts), truncation=True, max_length=limit)


def load_encoder(checkpoint: Checkpoint, precision: str) -> Encoder:
    # A pooler is not used, and many checkpoints have none.
    model = load_model("AutoModel", checkpoint, precision, unused="pooler.")
    return Encoder(model, load_tokenizer(checkpoint, split_special_tokens=True))
