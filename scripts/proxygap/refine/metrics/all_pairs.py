"""The frame of a metric that tests each summary sentence against passages of the source."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import ClassVar, Literal

from pydantic import Field, PositiveInt

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings
from proxygap.backends.nli import Claim, Judgement, judge
from proxygap.backends.pair_models import NliModel
from proxygap.core.errors import RowError
from proxygap.core.hashing import signature
from proxygap.refine.items import Item
from proxygap.refine.metrics.base import Measurement, shown_name, substitute_for
from proxygap.refine.metrics.retrieval import PassageIndex
from proxygap.refine.sentences import split_sentences


@dataclass(frozen=True)
class Grid:
    """One item's pairs: `chosen` holds the indices of each sentence's passages."""

    passages: list[str]
    sentences: list[str]
    chosen: list[Sequence[int]]
    source_characters: int
    summary_characters: int


class AllPairsMetric(ModelSettings):
    NAME: ClassVar[str]
    OFFICIAL: ClassVar[str]
    MIN_SENTENCE_CHARACTERS: ClassVar[int] = 1

    max_tokens: int = Field(512, ge=16)
    max_passages: PositiveInt | None
    past_max: Literal["retrieve", "truncate"] = "retrieve"

    @abstractmethod
    def passages(self, sentences: list[str]) -> list[str]:
        """Group the source's sentences."""

    @abstractmethod
    def sentence_score(self, judgement: Judgement) -> float: ...

    def summary_score(self, judgements: Sequence[Judgement]) -> float:
        return fmean(map(self.sentence_score, judgements))

    def read_sentences(self, sentences: list[str]) -> list[str]:
        return sentences

    def judge_claims(self, claims: Sequence[Claim], cache: Cache) -> list[Judgement]:
        return judge(claims, model=self._model, cache=cache, label=self.NAME)

    def pair_model(self) -> NliModel:
        return NliModel(self.model, self.precision, self.max_tokens)

    @property
    def substitute(self) -> str | None:
        return substitute_for(self.OFFICIAL, self.model)

    @property
    def signature(self) -> str:
        settings = {**self.model_dump(exclude_none=True), "model": self._model.checkpoint}
        return signature(shown_name(self.NAME, self.substitute), **settings)

    def measure(self, *, items: Sequence[Item], cache: Cache) -> list[Measurement | RowError]:
        grids = [self._grid(item) for item in items]
        claims = [
            Claim(tuple(grid.passages[index] for index in chosen), sentence)
            for grid in grids
            if isinstance(grid, Grid)
            for sentence, chosen in zip(grid.sentences, grid.chosen, strict=True)
        ]
        judgements = iter(self.judge_claims(claims, cache))
        return [
            self._measurement(grid, [next(judgements) for _ in grid.sentences])
            if isinstance(grid, Grid)
            else grid
            for grid in grids
        ]

    @cached_property
    def _model(self) -> NliModel:
        return self.pair_model()

    def _grid(self, item: Item) -> Grid | RowError:
        source = [sentence.text for sentence in split_sentences(item.source.text)]
        summary = [sentence.text for sentence in split_sentences(item.summary)]
        long_source, sentences = (
            [text for text in texts if len(text) >= self.MIN_SENTENCE_CHARACTERS]
            for texts in (source, summary)
        )
        if not long_source or not sentences:
            side = "summary" if long_source else "source"
            return RowError(
                f"the {side} has no sentence of {self.MIN_SENTENCE_CHARACTERS} characters"
            )
        passages, sentences = self.passages(long_source), self.read_sentences(sentences)
        skipped = sum(map(len, source)) - sum(map(len, long_source))
        return Grid(
            passages=passages,
            sentences=sentences,
            chosen=self._choose(passages, sentences),
            source_characters=sum(map(len, passages)) + skipped,
            summary_characters=sum(map(len, summary)),
        )

    def _choose(self, passages: list[str], sentences: list[str]) -> list[Sequence[int]]:
        count = min(self.max_passages or len(passages), len(passages))
        if count == len(passages) or self.past_max == "truncate":
            return [range(count)] * len(sentences)
        index = PassageIndex(passages)
        return [index.likeliest(sentence, count) for sentence in sentences]

    def _measurement(self, grid: Grid, judgements: list[Judgement]) -> Measurement:
        read = [0] * len(grid.passages)
        for chosen, judgement in zip(grid.chosen, judgements, strict=True):
            for position, index in enumerate(chosen):
                characters = judgement.cut_premises.get(position, len(grid.passages[index]))
                read[index] = max(read[index], characters)
        summary_read = sum(judgement.hypothesis_read for judgement in judgements)
        return Measurement(
            score=round(self.summary_score(judgements), 6),
            source_read=round(sum(read) / grid.source_characters, 4),
            summary_read=round(summary_read / grid.summary_characters, 4),
        )
