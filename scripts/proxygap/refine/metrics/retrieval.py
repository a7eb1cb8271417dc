"""Choose the passages of a long source that a sentence is most likely about."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Sequence


class PassageIndex:
    """Ranks passages by the rare words that they share with a sentence."""

    def __init__(self, passages: Sequence[str]) -> None:
        self._size = len(passages)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, passage in enumerate(passages):
            for word in _words(passage):
                self._holders[word].append(index)

    def likeliest(self, sentence: str, count: int) -> list[int]:
        """In source order. Ties go to the earlier passage."""
        weights: dict[int, float] = defaultdict(float)
        for word in _words(sentence):
            holders = self._holders.get(word, [])
            for index in holders:
                weights[index] += math.log(1 + self._size / len(holders))
        return sorted(heapq.nlargest(count, range(self._size), key=weights.__getitem__))


def _words(text: str) -> list[str]:
    # Not a set, whose order would change the sums of floats from one process to the next.
    return list(dict.fromkeys(re.findall(r"\w+", text.casefold())))
