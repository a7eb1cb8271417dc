"""BERTScore (Zhang et al., 2020) against a reference summary: F1, with no weights or rescaling."""

from collections.abc import Sequence

from pydantic import PositiveInt

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings, locate
from proxygap.backends.token_matching import match_tokens
from proxygap.core.errors import RowError
from proxygap.core.hashing import signature
from proxygap.refine.items import Item
from proxygap.refine.metrics.base import NO_REFERENCE, Measurement, shown_name, substitute_for

OFFICIAL = "FacebookAI/roberta-large"


class BertScore(ModelSettings):
    layer: PositiveInt

    @property
    def substitute(self) -> str | None:
        return substitute_for(OFFICIAL, self.model)

    @property
    def signature(self) -> str:
        settings = {**self.model_dump(), "model": locate(self.model)}
        return signature(shown_name("bertscore", self.substitute), **settings)

    def measure(self, *, items: Sequence[Item], cache: Cache) -> list[Measurement | RowError]:
        pairs = [(one.summary.strip(), one.reference.strip()) for one in items if one.reference]
        matches = match_tokens(pairs, settings=self, layer=self.layer, cache=cache)
        measured = (
            Measurement(
                score=match.f1,
                source_read=0,
                summary_read=round(min(match.characters_read / len(summary), 1), 4),
            )
            for (summary, _), match in zip(pairs, matches, strict=True)
        )
        return [next(measured) if one.reference else RowError(NO_REFERENCE) for one in items]
