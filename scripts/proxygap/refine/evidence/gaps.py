"""What a statement says that its evidence does not: words, names, numbers and quotations."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from proxygap.refine.evidence.claims import split_claims
from proxygap.refine.evidence.search import SourceIndex
from proxygap.refine.evidence.terms import Term, content_stems, terms

MIN_QUOTED_WORDS = 4
MIN_PART_WORDS = 3
DOUBTFUL_SHARE = 0.75
_QUOTATION = re.compile(
    r'(?<![^\s(\[])(?:"([^"]+)"'
    r"|\u201c([^\u201d]+)\u201d|\u2018(.+?)\u2019(?!\w))"
)
_OMISSION = re.compile(r"\.\.\.|\u2026|\[[^\]]*\]")


@dataclass(frozen=True)
class Gaps:
    missing: list[Term]
    """Its content words that the evidence lacks. Dates are names and numbers."""
    strangers: int
    """How many neighbouring content words of it share no passage of the source."""
    unknown: list[str]
    """The names and numbers that the whole source lacks."""
    misquoted: list[str]
    weakest_claim: str | None
    """Of several claims, the one that lacks most, if most of its words are missing."""


def find_gaps(statement: str, index: SourceIndex, chosen: Sequence[int]) -> Gaps:
    shown = {stem for passage in chosen for stem in index.stems[passage]}
    said = {term.stem: term for term in terms(statement) if term.kind != "function"}.values()
    missing = [term for term in said if term.stem not in shown]
    claims = split_claims(statement)
    weakest = max(claims, key=lambda claim: _missing_share(claim, shown))
    is_doubtful = len(claims) > 1 and _missing_share(weakest, shown) >= DOUBTFUL_SHARE
    return Gaps(
        missing=missing,
        strangers=sum(not index.has_together(a.stem, b.stem) for a, b in pairwise(said)),
        unknown=[one.text for one in missing if one.kind != "word" and one.stem not in index],
        misquoted=[one for one in _quotations(statement) if not _is_quoted(one, index)],
        weakest_claim=weakest.strip() if is_doubtful else None,
    )


def _missing_share(text: str, shown: Collection[str]) -> float:
    stems = content_stems(text)
    return sum(stem not in shown for stem in stems) / max(len(stems), 1)


def _quotations(statement: str) -> list[str]:
    quoted = map("".join, _QUOTATION.findall(statement))
    return [text for text in quoted if len(text.split()) >= MIN_QUOTED_WORDS]


def _is_quoted(quotation: str, index: SourceIndex) -> bool:
    """A source may break a quotation anywhere to say who spoke."""
    pieces = (piece for part in _OMISSION.split(quotation) for piece in re.split("[,.] ", part))
    phrases = ([term.stem for term in terms(piece)] for piece in pieces)
    return all(
        index.has_phrase(phrase)
        or any(index.has_phrase(phrase[:at]) and index.has_phrase(phrase[at:]) for at in breaks)
        for phrase in phrases
        if phrase
        for breaks in [range(MIN_PART_WORDS, len(phrase) - MIN_PART_WORDS + 1)]
    )
