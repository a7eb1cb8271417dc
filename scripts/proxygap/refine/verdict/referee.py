"""The judge of a text's content. It reads the whole source, and is no auditor of any loop.

It has other weights than the auditors, and retrieves by meaning where `evidence` goes by words.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from statistics import fmean

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import Download, ModelSettings, locate
from proxygap.backends.nli import Claim, judge
from proxygap.backends.pair_models import EntailmentModel
from proxygap.backends.similarity import Neighbours, Search, nearest
from proxygap.core.hashing import signature
from proxygap.core.rows import BadRow
from proxygap.refine.evidence.claims import split_claims
from proxygap.refine.evidence.search import passages_of
from proxygap.refine.evidence.terms import terms
from proxygap.refine.items import Item, judge_rows
from proxygap.refine.sentences import Sentence, split_sentences
from proxygap.refine.verdict.reviews import Review, ReviewedSentence
from proxygap.refine.verdict.wording import SourceWords, specific, without_marks

MAX_TOKENS = 512


class Referee(ModelSettings):
    encoder: str
    evidence_words: int = Field(130, ge=20, le=280)
    # Low, since a small model doubts most paraphrases, and gives a false sentence next to nothing.
    threshold: float = Field(0.025, gt=0, lt=1)

    @property
    def downloads(self) -> dict[str, Download]:
        return {**super().downloads, "encoder": Download(self.encoder)}

    @cached_property
    def _nli(self) -> EntailmentModel:
        return EntailmentModel(self.model, self.precision, MAX_TOKENS)

    @property
    def signature(self) -> str:
        models = {"model": self._nli.checkpoint, "encoder": locate(self.encoder)}
        return signature("referee", **{**self.model_dump(), **models})

    def review(self, items: Sequence[Item], cache: Cache) -> list[list[ReviewedSentence]]:
        split = lru_cache(maxsize=8)(_distinct_passages)
        sources = [split(item.source.text) for item in items]
        sentences = [split_sentences(item.summary) for item in items]
        # A sentence that fuses several passages may be near none of them as a whole.
        queries = [
            [list(dict.fromkeys([one.text, *split_claims(one.text)])) for one in row]
            for row in sentences
        ]
        searches = [
            Search(list(passages), list(chain.from_iterable(row)))
            for passages, row in zip(sources, queries, strict=True)
        ]
        results = nearest(searches, model=self.encoder, precision="float32", cache=cache)
        flat = chain.from_iterable(results)
        found = [[[next(flat) for _ in several] for several in row] for row in queries]
        claims = [
            Claim((self._premise(search.passages, several),), sentence.text)
            for search, split_row, row in zip(searches, sentences, found, strict=True)
            for sentence, several in zip(split_row, row, strict=True)
        ]
        answers = iter(judge(claims, model=self._nli, cache=cache, label="referee"))
        words = lru_cache(maxsize=8)(SourceWords)
        return [
            [
                self._reviewed(
                    one, next(answers).entailment, whole, places, words(item.source.text)
                )
                for one, (whole, *_) in zip(split_row, row, strict=True)
            ]
            for item, passages, split_row, row in zip(items, sources, sentences, found, strict=True)
            for places in [list(passages.values())]
        ]

    def _premise(self, passages: Sequence[str], found: Sequence[Neighbours]) -> str:
        chosen: list[int] = []
        left = self.evidence_words
        ranks = zip(*(one.indices for one in found), strict=True)
        for index in dict.fromkeys(chain.from_iterable(ranks)):
            if (size := len(passages[index].split())) <= left or not chosen:
                chosen.append(index)
                left -= size
        return " ".join(passages[index] for index in sorted(chosen))

    def _reviewed(
        self,
        sentence: Sentence,
        entailment: float,
        near: Neighbours,
        places: list[int],
        source: SourceWords,
    ) -> ReviewedSentence:
        text = without_marks(sentence.text)
        facts = specific(said := terms(text))
        details = [term for term in facts if term.kind != "word"]
        # NLI models overlook a changed figure in a long sentence.
        has_strange_number = source.lacks_a_figure_of(text)
        return ReviewedSentence(
            **sentence._asdict(),
            supported=entailment >= self.threshold and not has_strange_number,
            entailment=entailment,
            evidence_at=places[near.indices[0]],
            similarity=near.cosines[0],
            copied=round(source.copied_share(said), 3),
            facts=[term.stem for term in facts],
            details=[term.stem for term in details if term.stem in source.known],
        )


def _distinct_passages(text: str) -> dict[str, int]:
    """Each with the words before its first occurrence."""
    texts = [passage.text for passage in passages_of(text)]
    found: dict[str, int] = {}
    for passage, before in zip(texts, accumulate((len(one.split()) for one in texts), initial=0)):  # noqa: B905
        found.setdefault(passage, before)
    return found


def review_rows(
    rows: Sequence[Item | BadRow], controls: Sequence[Item | None], referee: Referee, cache: Cache
) -> list[Review]:
    """`controls` has, for some of the rows, the same summary with a wrong source."""
    asked = [one for one in controls if one]
    own: list[Item] = [row for row in rows if isinstance(row, Item)]
    reviewed = referee.review([*own, *asked], cache)
    wrong = iter(fmean(one.entailment for one in several) for several in reviewed[len(own) :])
    return [
        Review(
            signature=referee.signature,
            sentences=sentences,
            wrong_source=round(next(wrong), 6) if control else None,
            **fields,
        )
        for (fields, sentences), control in zip(
            judge_rows(rows, lambda _: reviewed[: len(own)]), controls, strict=True
        )
    ]
