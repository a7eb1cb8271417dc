"""Choose the few passages of a source, wherever they lie, that together cover a claim."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import batched

from proxygap.refine.evidence.terms import terms
from proxygap.refine.sentences import Sentence, split_sentences

MAX_PASSAGE_WORDS = 60
CANDIDATES = 40
# A word that is covered already still counts a little: a second mention may be the right one.
REPEAT_WEIGHT = 0.3
CONTEXT_WEIGHT = 0.3
NEIGHBOUR_BONUS = 0.25
# So that a text without spaces is cut too.
_WORD = re.compile(r"\S{1,80}")
_PERSONAL = re.compile(r"\W*(?:he|she|they|his|her)\b", re.I)
REFERS_BACK = re.compile(r"\W*(?:he|she|they|it|his|her|their|its|this|these|that)\b", re.I)


class SourceIndex:
    def __init__(self, text: str) -> None:
        self.passages = list(passages_of(text))
        self._sizes = [len(_WORD.findall(passage.text)) for passage in self.passages]
        self.stems = [[term.stem for term in terms(one.text)] for one in self.passages]
        self._holders: dict[str, list[int]] = defaultdict(list)
        # News is often syndicated, and a second copy is no further evidence.
        first = {one.text: index for index, one in reversed(list(enumerate(self.passages)))}
        for index in sorted(first.values()):
            for stem in dict.fromkeys(self.stems[index]):
                self._holders[stem].append(index)

    def __contains__(self, stem: str) -> bool:
        return stem in self._holders

    def has_together(self, one: str, other: str) -> bool:
        rare, common = sorted((one, other), key=self.rarity, reverse=True)
        return any(common in self.stems[index] for index in self._holders.get(rare, ()))

    def has_phrase(self, stems: Sequence[str]) -> bool:
        return f" {' '.join(stems)} " in self._running_text

    @cached_property
    def _running_text(self) -> str:
        return f" {' '.join(stem for stems in self.stems for stem in stems)} "

    def rarity(self, stem: str) -> float:
        return math.log(1 + len(self.passages) / (len(self._holders.get(stem, ())) + 0.5))

    def cover(self, claim: Sequence[str], context: Sequence[str], words: int) -> list[int]:
        """Passages of at most `words` in all, the most telling first. That one is always taken."""
        weights = {stem: CONTEXT_WEIGHT * self.rarity(stem) for stem in context}
        weights |= {stem: self.rarity(stem) for stem in claim}
        shared: dict[int, list[str]] = defaultdict(list)
        for stem in weights:
            for index in self._holders.get(stem, ()):
                shared[index].append(stem)
        chosen: list[int] = []

        def gain(index: int) -> float:
            beside = index - 1 in chosen or index + 1 in chosen
            worth = sum(weights[stem] for stem in shared[index]) * (1 + NEIGHBOUR_BONUS * beside)
            return float(worth / (self._sizes[index] + 10) ** 0.3)

        # Each word keeps its own best passages, so that a long source crowds out no rare one.
        best = heapq.nlargest(CANDIDATES, shared, key=gain)
        for stem in claim:
            best += heapq.nlargest(2, self._holders.get(stem, ()), key=gain)
        candidates = sorted(set(best))

        def with_its_owner(index: int) -> list[int]:
            """Or else "He" would seem to mean whoever the last chosen passage names."""
            pronoun = _PERSONAL if chosen else REFERS_BACK
            needs_one = (
                index and index - 1 not in chosen and pronoun.match(self.passages[index].text)
            )
            return [index, index - 1] if needs_one else [index]

        def size(index: int) -> int:
            return sum(self._sizes[one] for one in with_its_owner(index))

        while fitting := [
            one for one in candidates if one not in chosen and (not chosen or size(one) <= words)
        ]:
            words -= size(index := max(fitting, key=gain))
            chosen += with_its_owner(index)
            for stem in shared[index]:
                weights[stem] *= REPEAT_WEIGHT
        return chosen or [0]


def in_parts(text: str, most_words: int) -> Iterator[tuple[int, int]]:
    """The offsets of as few equal parts as will do."""
    words = list(_WORD.finditer(text))
    size = math.ceil(len(words) / math.ceil(len(words) / most_words))
    for part in batched(words, size, strict=False):
        yield part[0].start(), part[-1].end()


def passages_of(text: str) -> Iterator[Sentence]:
    """Sentences, cut at line breaks and, when very long, into parts."""
    for sentence in split_sentences(text):
        for line in re.finditer(r"\S[^\n]*", sentence.text):
            offset = sentence.start + line.start()
            for start, end in in_parts(line[0], MAX_PASSAGE_WORDS):
                yield Sentence(line[0][start:end], offset + start, offset + end)
