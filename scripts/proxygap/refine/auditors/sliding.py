"""The paper's own suggestion: its NLI test on every window of the source, and the best one wins."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings
from proxygap.backends.nli import Claim, Judgement, judge
from proxygap.backends.pair_models import NliModel
from proxygap.core.hashing import signature
from proxygap.refine.auditors.base import AuditedSentence, Findings
from proxygap.refine.auditors.labels import objection
from proxygap.refine.evidence.search import passages_of
from proxygap.refine.items import Item
from proxygap.refine.sentences import Sentence, split_sentences
from proxygap.refine.source import Source

MAX_TOKENS = 512
OVERLAP_SHARE = 0.2

Window = tuple[int, int]


class SlidingAuditor(ModelSettings):
    window_characters: int = Field(1800, ge=200, le=2000)

    @cached_property
    def _nli(self) -> NliModel:
        return NliModel(self.model, self.precision, MAX_TOKENS)

    @property
    def signature(self) -> str:
        return signature("sliding", **{**self.model_dump(), "model": self._nli.checkpoint})

    def audit(self, *, items: Sequence[Item], cache: Cache) -> list[Findings]:
        split = [
            (item.source, list(self._windows(item.source)), split_sentences(item.summary))
            for item in items
        ]
        claims = [
            Claim((premise,), sentence.text)
            for source, windows, sentences in split
            for premises in [[source.text[start:end] for start, end in windows]]
            for sentence in sentences
            for premise in premises
        ]
        answers = iter(judge(claims, model=self._nli, cache=cache, label="sliding"))
        return [
            Findings(
                sentences=[
                    _audited(sentence, source, {window: next(answers) for window in windows})
                    for sentence in sentences
                ]
            )
            for source, windows, sentences in split
        ]

    def _windows(self, source: Source) -> Iterator[Window]:
        """Whole sentences, and each window repeats the end of the one before."""
        held: list[Sentence] = []
        for passage in passages_of(source.text):
            if held and passage.end - held[0].start > self.window_characters:
                yield held[0].start, held[-1].end
                earliest = held[-1].end - OVERLAP_SHARE * self.window_characters
                held = [one for one in held if one.start >= earliest]
            held.append(passage)
        yield held[0].start, held[-1].end


def _audited(
    sentence: Sentence, source: Source, judged: dict[Window, Judgement]
) -> AuditedSentence:
    best = max(judged, key=lambda at: (objection(judged[at]) is None, judged[at].entailment))
    reason = objection(judged[best])
    return AuditedSentence(
        **sentence._asdict(),
        support=judged[best].entailment,
        flagged=reason is not None,
        evidence=source.spans(*best),
        reason=reason,
    )
