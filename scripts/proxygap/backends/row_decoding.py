"""Greedy decoding on a CPU, where every token that is computed costs time.

It gives the tokens of transformers' `generate`, without padding, without computing a known
prefix again, and with guesses that are checked several at a time.
"""

import math
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from proxygap.backends import row_attention
from proxygap.backends.loading import torch
from proxygap.backends.prefixes import Prefixes
from proxygap.backends.prompt_lookup import Lookup
from proxygap.backends.row_attention import Stretch, advance, memory_shape
from proxygap.core.progress import Progress

# A prompt is always read in the same blocks, so a stored one holds the very same numbers.
BLOCK_TOKENS = 256
MAX_MEMORY_BYTES = 2**30
MAX_ROWS = 16


@dataclass
class Row:
    index: int
    prompt_length: int
    text: Lookup
    """All its tokens but the last are in `memory`."""
    memory: torch.Tensor
    seen: torch.Tensor

    @property
    def reply(self) -> list[int]:
        return self.text.tokens[self.prompt_length :]


@dataclass(frozen=True)
class RowDecoder:
    model: Any
    prefixes: Prefixes
    stops: Collection[int]
    max_new_tokens: int
    repetition_penalty: float

    @torch.inference_mode()
    def decode(
        self, prompts: Sequence[list[int]], progress: Progress
    ) -> Iterator[tuple[int, list[int]]]:
        self.model.set_attn_implementation(row_attention.NAME)
        waiting = deque(sorted(enumerate(prompts), key=lambda one: -len(one[1])))
        rows: list[Row] = []
        while waiting or rows:
            while waiting and (not rows or self._has_room(rows, waiting[0][1])):
                rows.append(self._read(*waiting.popleft(), progress))
            self._step(rows)
            yield from ((row.index, row.reply) for row in rows if self._is_done(row))
            rows = [row for row in rows if not self._is_done(row)]
            progress.tick(f" done, {len(rows)} being written")

    def _shape(self, prompt: Sequence[int]) -> tuple[int, ...]:
        return memory_shape(self.model.config, len(prompt) + self.max_new_tokens)

    def _has_room(self, rows: Sequence[Row], prompt: Sequence[int]) -> bool:
        needed = math.prod(self._shape(prompt)) * self.model.dtype.itemsize
        taken = sum(row.memory.nbytes for row in rows)
        return len(rows) < MAX_ROWS and taken + needed <= MAX_MEMORY_BYTES

    def _read(self, index: int, prompt: list[int], progress: Progress) -> Row:
        memory = torch.empty(self._shape(prompt), dtype=self.model.dtype)
        for start in range(0, len(prompt) - 1, BLOCK_TOKENS):
            end = min(start + BLOCK_TOKENS, len(prompt) - 1)
            compute = partial(advance, self.model, [Stretch(memory, start, prompt[start:end])])
            self.prefixes.fill(memory[..., start:end, :], prompt[:end], compute)
            progress.tick(f" done, one is read up to token {end}")
        seen = torch.zeros(self.model.config.vocab_size, dtype=torch.bool)
        seen[prompt] = True
        return Row(index, len(prompt), Lookup(prompt), memory, seen)

    def _step(self, rows: Sequence[Row]) -> None:
        guesses = [row.text.guess()[: self.max_new_tokens - len(row.reply) - 1] for row in rows]
        stretches = [
            Stretch(row.memory, len(row.text.tokens) - 1, [row.text.tokens[-1], *guess])
            for row, guess in zip(rows, guesses, strict=True)
        ]
        logits = iter(self.model.lm_head(advance(self.model, stretches)).float())
        for row, guess in zip(rows, guesses, strict=True):
            for scores, guessed in [(next(logits), one) for one in (*guess, None)]:
                if self._choose(row, scores) != guessed or self._is_done(row):
                    break

    def _choose(self, row: Row, scores: torch.Tensor) -> int:
        penalty = self.repetition_penalty
        lowered = torch.where(scores < 0, scores * penalty, scores / penalty)
        token = int(torch.where(row.seen, lowered, scores).argmax())
        row.text.append(token)
        row.seen[token] = True
        return token

    def _is_done(self, row: Row) -> bool:
        return len(row.reply) == self.max_new_tokens or row.reply[-1] in self.stops
