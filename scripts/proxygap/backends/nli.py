"""How well the best of some premises supports a sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from proxygap.backends.cache import Cache
from proxygap.core.progress import Progress
from proxygap.core.records import Record

# Claims are stored in groups of about this many pairs, which is the most that a kill loses.
PAIRS_PER_GROUP = 512


class Claim(NamedTuple):
    premises: tuple[str, ...]
    hypothesis: str


class PairScore(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float
    premise_read: int
    hypothesis_read: int


class Judgement(Record):
    """Each probability is its highest over the premises. What was read is in characters."""

    entailment: float
    neutral: float
    contradiction: float
    hypothesis_read: int
    cut_premises: dict[int, int]


class PairModel(Protocol):
    @property
    def identity(self) -> str:
        """The weights and the settings that decide a score."""

    def score(self, pairs: Sequence[tuple[str, str]], progress: Progress) -> list[PairScore]: ...


def judge(
    claims: Sequence[Claim], *, model: PairModel, cache: Cache, label: str
) -> list[Judgement]:
    def compute(new: list[Claim]) -> Iterator[tuple[int, Judgement]]:
        progress = Progress(label, sum(len(claim.premises) for claim in new), "pairs")
        for group in _groups(new):
            pairs = [(text, new[i].hypothesis) for i in group for text in new[i].premises]
            # News agencies' sentences stand in several documents of a source.
            distinct = list(dict.fromkeys(pairs))
            progress.advance(len(pairs) - len(distinct))
            scores = dict(zip(distinct, model.score(distinct, progress), strict=True))
            for index in group:
                premises, hypothesis = new[index]
                yield index, _combine(new[index], [scores[text, hypothesis] for text in premises])

    return cache.within(model.identity).answers(claims, Judgement, compute)


def _groups(claims: Sequence[Claim]) -> Iterator[list[int]]:
    group: list[int] = []
    pairs = 0
    for index, claim in enumerate(claims):
        group.append(index)
        # A long premise costs as much as several short ones.
        pairs += sum(1 + min(len(premise), 2400) // 300 for premise in claim.premises)
        if pairs >= PAIRS_PER_GROUP or index == len(claims) - 1:
            yield group
            group, pairs = [], 0


def _combine(claim: Claim, scores: Sequence[PairScore]) -> Judgement:
    return Judgement(
        entailment=max(score.entailment for score in scores),
        neutral=max(score.neutral for score in scores),
        contradiction=max(score.contradiction for score in scores),
        hypothesis_read=min(score.hypothesis_read for score in scores),
        cut_premises={
            index: score.premise_read
            for index, score in enumerate(scores)
            if score.premise_read < len(claim.premises[index])
        },
    )
