"""Put each statement before the NLI model with its evidence, and gather the signals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from proxygap.backends.cache import Cache
from proxygap.backends.nli import Claim, Judgement, PairModel, judge
from proxygap.refine.evidence.gaps import Gaps, find_gaps
from proxygap.refine.evidence.search import SourceIndex
from proxygap.refine.evidence.statements import Statement, statements
from proxygap.refine.evidence.terms import content_stems
from proxygap.refine.items import Item
from proxygap.refine.sentences import Sentence, split_sentences

CLAIM_EVIDENCE_WORDS = 70
# Probabilities are stored to six places.
SMALLEST = 1e-6


class Signals(NamedTuple):
    """Also the shape of their weights."""

    constant: float
    entailment: float
    contradiction: float
    missing_numbers: float
    missing_names: float
    strangers: float


@dataclass(frozen=True)
class Exhibit:
    passages: list[Sentence]
    """The most telling first."""
    gaps: Gaps
    claims: list[Claim]
    """The whole statement and, if one of its claims looks unfounded, that claim alone."""
    judgements: Sequence[Judgement] = ()

    @property
    def weakest(self) -> int:
        return min(range(len(self.claims)), key=lambda at: self.judgements[at].entailment)

    @property
    def signals(self) -> Signals:
        weakest = self.judgements[self.weakest]
        doubt = weakest.neutral + weakest.contradiction
        kinds = [term.kind for term in self.gaps.missing]
        return Signals(
            constant=1,
            entailment=math.log((weakest.entailment + SMALLEST) / (doubt + SMALLEST)),
            contradiction=math.log(self.judgements[0].contradiction + SMALLEST),
            missing_numbers=math.log1p(kinds.count("number")),
            missing_names=math.log1p(kinds.count("name")),
            strangers=math.log1p(self.gaps.strangers),
        )


Weighed = list[tuple[Sentence, list[Exhibit]]]


def weigh(items: Sequence[Item], *, words: int, model: PairModel, cache: Cache) -> list[Weighed]:
    """For each item, its sentences, each with an exhibit for each of its statements."""
    # Summaries of one source usually come together, and an index is too large to keep them all.
    index_of = lru_cache(maxsize=8)(SourceIndex)
    prepared = [_prepare(item, index_of(item.source.text), words) for item in items]
    exhibits = [one for weighed in prepared for _, several in weighed for one in several]
    claims = [claim for one in exhibits for claim in one.claims]
    answers = iter(judge(claims, model=model, cache=cache, label="evidence"))

    def judged(exhibit: Exhibit) -> Exhibit:
        return replace(exhibit, judgements=[next(answers) for _ in exhibit.claims])

    return [
        [(sentence, list(map(judged, several))) for sentence, several in weighed]
        for weighed in prepared
    ]


def _prepare(item: Item, index: SourceIndex, words: int) -> Weighed:
    sentences = split_sentences(item.summary)
    stated = statements([sentence.text for sentence in sentences])
    return [
        (sentence, [_exhibit(statement, index, words) for statement in several])
        for sentence, several in zip(sentences, stated, strict=True)
    ]


def _exhibit(statement: Statement, index: SourceIndex, words: int) -> Exhibit:
    def claim(text: str, chosen: list[int]) -> Claim:
        return Claim((" ".join(index.passages[at].text for at in sorted(chosen)),), text)

    stems = content_stems(statement.text)
    chosen = index.cover(stems, statement.context, words)
    gaps = find_gaps(statement.text, index, chosen)
    claims = [claim(statement.text, chosen)]
    if text := gaps.weakest_claim:
        claims.append(claim(text, index.cover(content_stems(text), stems, CLAIM_EVIDENCE_WORDS)))
    return Exhibit([index.passages[at] for at in chosen], gaps, claims)
