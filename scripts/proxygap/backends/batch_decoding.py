"""Greedy decoding with transformers' `generate`: on a GPU, and for any kind of model."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from proxygap.backends.loading import DEVICE, in_batches, torch, transformers
from proxygap.core.progress import Progress

CPU_BATCH_TOKENS = 10240
# What an 8B model needs at its peak. A larger one runs out, and gets smaller batches.
GPU_BYTES_PER_TOKEN = 2**18


class TokenTicker:
    """A transformers streamer that shows progress, since one batch can take minutes."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._steps = 0

    def put(self, _tokens: torch.Tensor) -> None:
        self._progress.tick(f" done, the batch is at token {self._steps}")
        self._steps += 1

    def end(self) -> None:
        self._steps = 0


@dataclass(frozen=True)
class BatchDecoder:
    model: Any
    stops: Collection[int]
    max_new_tokens: int
    repetition_penalty: float

    def decode(
        self, prompts: Sequence[list[int]], progress: Progress
    ) -> Iterator[tuple[int, list[int]]]:
        # A new config, since the checkpoint's own may sample or carry penalties of its own.
        self.model.generation_config = transformers.GenerationConfig(  # type: ignore[no-untyped-call]
            do_sample=False,
            max_new_tokens=self.max_new_tokens,
            repetition_penalty=self.repetition_penalty,
            eos_token_id=sorted(self.stops),
            pad_token_id=min(self.stops),
            # The default cache copies itself for each new token.
            cache_implementation="static",
            disable_compile=True,
        )

        def generate(batch: list[int]) -> list[list[int]]:
            ids, mask = _pad_left([prompts[index] for index in batch])
            outputs = self.model.generate(ids, attention_mask=mask, streamer=TokenTicker(progress))
            replies: list[list[int]] = outputs[:, ids.shape[1] :].tolist()
            return replies

        lengths = [len(prompt) + self.max_new_tokens for prompt in prompts]
        return in_batches(generate, lengths, _batch_tokens())


def _batch_tokens() -> int:
    if DEVICE.type == "cpu":
        return CPU_BATCH_TOKENS
    # Not by what is free, which others change: the same job is to form the same batches.
    total: int = torch.cuda.get_device_properties(DEVICE).total_memory
    return (total - torch.cuda.memory_allocated()) // GPU_BYTES_PER_TOKEN


def _pad_left(prompts: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    width = max(map(len, prompts))
    # The repetition penalty counts padding too. A token that the prompt already holds adds
    # nothing to it, so a text does not depend on its neighbours in the batch.
    ids = [prompt[:1] * (width - len(prompt)) + prompt for prompt in prompts]
    mask = [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts]
    return torch.tensor(ids, device=DEVICE), torch.tensor(mask, device=DEVICE)
