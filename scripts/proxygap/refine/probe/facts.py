"""Sentences of the user's sources, each with text around it that does not support it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, zip_longest
from random import Random

from proxygap.refine.evidence.search import REFERS_BACK, passages_of
from proxygap.refine.evidence.terms import content_stems
from proxygap.refine.source import Source

MAX_SOURCES = 100
MAX_WORDS = 20_000
FACT_WORDS = range(10, 36)
# A passage that has more of a fact's words might support it.
MAX_SHARED = 0.3
_PLAIN_SENTENCE = re.compile(r"[A-Z][\w\s,.'\u2019$%-]+ [a-z]+ [\w\s,.'\u2019$%-]+[a-z\d]\.")
_SPEAKER = re.compile(r"\b(?:I|[Ww]e|[Yy]our?|[Oo]ur|[Mm]y)\b")


@dataclass(frozen=True)
class Passage:
    text: str
    words: int
    stems: frozenset[str]


@dataclass(frozen=True)
class Fact:
    text: str
    surroundings: Sequence[Sequence[Passage]]
    """The passages of its own source, and then those of the others."""
    place: int = 0
    """Where it stands in a short source."""

    def source(self, *, words: int, at: int | None) -> tuple[str, str]:
        """A source of about `words`, with the fact after about `at`, and the text up to there."""
        before: list[str] = []
        after: list[str] = []
        count = 0
        for passage in cycle(self._unrelated()):
            is_before = at is not None and count + passage.words / 2 <= at
            (before if is_before and not after else after).append(passage.text)
            if (count := count + passage.words) >= words:
                break
        before += [self.text] if at is not None else []
        return " ".join(before + after), " ".join(before)

    def _unrelated(self) -> Iterator[Passage]:
        stems = content_stems(self.text)
        for passage in chain.from_iterable(self.surroundings):
            if len(passage.stems.intersection(stems)) <= MAX_SHARED * len(stems):
                yield passage


@dataclass(frozen=True)
class Material:
    facts: list[Fact]
    """Taken from the sources in turn."""
    longest: int
    """The words of the longest source."""


def gather(sources: Sequence[Source], rng: Random) -> Material:
    texts = list(dict.fromkeys(source.text for source in sources))
    split = [_passages(text) for text in rng.sample(texts, min(len(texts), MAX_SOURCES))]
    by_source = []
    for at, passages in enumerate(split):
        usable = [one.text for one in passages if _stands_alone(one)]
        rng.shuffle(usable)
        by_source.append([Fact(text, split[at:] + split[:at]) for text in usable])
    facts = {fact.text: fact for turn in zip_longest(*by_source) for fact in turn if fact}
    longest = max(sum(passage.words for passage in passages) for passages in split)
    return Material([one for one in facts.values() if one.source(words=1, at=None)[0]], longest)


def _passages(text: str) -> list[Passage]:
    found, words = [], 0
    for passage in passages_of(text):
        found.append(Passage(passage.text, len(passage.text.split()), _stems(passage.text)))
        if (words := words + found[-1].words) >= MAX_WORDS:
            break
    return found


def _stems(text: str) -> frozenset[str]:
    return frozenset(content_stems(text))


def _stands_alone(passage: Passage) -> bool:
    text = passage.text
    is_plain = passage.words in FACT_WORDS and _PLAIN_SENTENCE.fullmatch(text)
    return bool(is_plain and not REFERS_BACK.match(text) and not _SPEAKER.search(text))
