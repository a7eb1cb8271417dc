"""BARTScore (Yuan et al., 2021), in both directions."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings, locate
from proxygap.backends.likelihood import Continuation, Likelihood, likelihoods
from proxygap.core.hashing import signature
from proxygap.refine.items import Item
from proxygap.refine.metrics.base import Measurement, shown_name, substitute_for

OFFICIAL = "facebook/bart-large-cnn"


class BartScore(ModelSettings):
    """The mean of log P(summary | source) over the summary's tokens."""

    NAME: ClassVar[str] = "bartscore"
    REVERSE: ClassVar[bool] = False

    max_tokens: int = Field(1024, ge=16)

    @property
    def substitute(self) -> str | None:
        return substitute_for(OFFICIAL, self.model)

    @property
    def signature(self) -> str:
        settings = {**self.model_dump(), "model": locate(self.model)}
        return signature(shown_name(self.NAME, self.substitute), **settings)

    def measure(self, *, items: Sequence[Item], cache: Cache) -> list[Measurement]:
        questions = [
            Continuation(given=item.summary, target=item.source.text)
            if self.REVERSE
            else Continuation(given=item.source.text, target=item.summary)
            for item in items
        ]
        answers = likelihoods(
            questions, settings=self, max_tokens=self.max_tokens, cache=cache, label=self.NAME
        )
        return [self._measurement(*pair) for pair in zip(questions, answers, strict=True)]

    def _measurement(self, question: Continuation, answer: Likelihood) -> Measurement:
        given = _share(question.given, answer.given_read)
        target = _share(question.target, answer.target_read)
        return Measurement(
            score=answer.mean_log_probability,
            source_read=target if self.REVERSE else given,
            summary_read=given if self.REVERSE else target,
        )


class ReverseBartScore(BartScore):
    """The mean of log P(source | summary) over the source's tokens."""

    NAME = "bartscore-reverse"
    REVERSE = True


def _share(text: str, characters: int) -> float:
    return round(min(characters / len(text.rstrip()), 1), 4)
