"""Sentences with their offsets."""

import re
from functools import cache
from typing import NamedTuple

from yasbd import BoundaryDetector

from proxygap.core.rows import has_words

# Multi-News writes five bars between documents. No sentence crosses them.
_BETWEEN_SEPARATORS = re.compile(r"(?:\A|\|{5})(.*?)(?=\|{5}|\Z)", re.DOTALL)
_LONG_RUN = re.compile(r"[!-~]{300,}|\s{300,}|(\S)\1{299,}")


class Sentence(NamedTuple):
    text: str
    start: int
    end: int


def split_sentences(text: str) -> list[Sentence]:
    sentences = []
    for part in _BETWEEN_SEPARATORS.finditer(text):
        start = part.start(1)
        for end in [
            *(part.start(1) + at for at in _detector().detect(_without_runs(part[1]))),
            part.end(1),
        ]:
            piece = text[start:end]
            if has_words(piece):
                first = end - len(piece.lstrip())
                sentences.append(Sentence(piece.strip(), first, first + len(piece.strip())))
            start = end
    return sentences


def _without_runs(text: str) -> str:
    """As long as the text. The detector's time grows with the square of a run's length."""
    return _LONG_RUN.sub(lambda run: f"{run[0][:50]}{' a' * len(run[0])}"[: len(run[0])], text)


@cache
def _detector() -> BoundaryDetector:
    return BoundaryDetector("en")
