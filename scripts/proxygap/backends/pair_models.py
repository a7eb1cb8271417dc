"""The checkpoints that score a (premise, hypothesis) pair. Weights load at the first pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from proxygap.backends.checkpoints import NO_WEIGHTS, locate
from proxygap.backends.nli import PairScore
from proxygap.core.progress import Progress

if TYPE_CHECKING:
    from proxygap.backends.cross_encoder import CrossEncoder


@dataclass(frozen=True)
class NliModel:
    """Any three-way NLI classifier that transformers loads."""

    model: str
    precision: str
    max_tokens: int

    @property
    def checkpoint(self) -> str:
        return str(locate(self.model))

    @property
    def identity(self) -> str:
        return f"{self.checkpoint} {self.precision} {self.max_tokens}"

    def score(self, pairs: Sequence[tuple[str, str]], progress: Progress) -> list[PairScore]:
        return self._encoder.score(pairs, progress)

    @cached_property
    def _encoder(self) -> CrossEncoder:
        from proxygap.backends.cross_encoder import load_classifier

        return load_classifier(locate(self.model), self.precision, self.max_tokens)


@dataclass(frozen=True)
class EntailmentModel(NliModel):
    """For a caller that reads entailment alone, so that a two-way classifier serves too."""

    @cached_property
    def _encoder(self) -> CrossEncoder:
        from proxygap.backends.cross_encoder import load_classifier

        checkpoint = locate(self.model)
        return load_classifier(checkpoint, self.precision, self.max_tokens, may_be_binary=True)


@dataclass(frozen=True)
class AlignScoreModel(NliModel):
    """AlignScore's Lightning file, with the backbone that supplies its shape and tokenizer."""

    file: str
    backbone: str

    @property
    def checkpoint(self) -> str:
        return f"{locate(self.model, (self.file,))}/{self.file}"

    @cached_property
    def _encoder(self) -> CrossEncoder:
        from proxygap.backends.alignscore_checkpoint import load_alignscore

        return load_alignscore(
            locate(self.model, (self.file,)),
            self.file,
            backbone=locate(self.backbone, NO_WEIGHTS),
            precision=self.precision,
            max_tokens=self.max_tokens,
        )
