"""What a sentence's words alone show: which are specific, and which are copied."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from proxygap.refine.evidence.terms import Term, content_stems, terms

COPIED_RUN_WORDS = 5
SCALES = (0, 3, 6, 9, -6, -9)
_MARKS = re.compile(r"\A\d{1,2}[.)]\s|\[\d{1,3}(?:, ?\d{1,3})*\]")
_TIME = re.compile(r"\d{1,2}:\d\d|\d{1,2} ?[ap]\.?m\b", re.IGNORECASE)
# They fit any story, so they state no fact.
GENERIC = frozenset(
    content_stems(
        """something someone somebody somewhere sometime somehow anything everything thing stuff
        certain various several many few number amount lot kind sort way time day recently later
        earlier point place area location person people individual group party side official
        authority entity organization others matter issue situation event incident case story news
        report article source text summary information detail topic subject development aspect
        factor circumstance happen occur involve concern relate regard describe discuss mention
        cover note state comment accord provide continue remain ongoing unfold emerge follow expect
        available important significant notable interest attention reaction opinion view apparently
        reportedly allegedly possibly perhaps seem appear like take took make made go went come
        came get got see seen know known new different not no"""
    )
)


@dataclass(frozen=True)
class SourceWords:
    text: str

    @cached_property
    def _stems(self) -> list[str]:
        return [term.stem for term in terms(self.text)]

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset(self._stems)

    @cached_property
    def _runs(self) -> frozenset[tuple[str, ...]]:
        return frozenset(_runs(self._stems))

    def lacks_a_figure_of(self, text: str) -> bool:
        """3 million is 3,000,000. A time of day has too many spellings to tell."""
        figures = (one for one in terms(_TIME.sub("", text)) if one.text[0].isdecimal())
        return any(
            self.known.isdisjoint(f"{Decimal(one.stem).scaleb(by).normalize():f}" for by in SCALES)
            for one in figures
        )

    def copied_share(self, said: Sequence[Term]) -> float:
        starts = [
            at for at, run in enumerate(_runs([one.stem for one in said])) if run in self._runs
        ]
        covered = {at + step for at in starts for step in range(COPIED_RUN_WORDS)}
        return len(covered) / max(len(said), 1)


def without_marks(sentence: str) -> str:
    """A list's number and a citation's state nothing."""
    return _MARKS.sub("", sentence)


def specific(said: Sequence[Term]) -> list[Term]:
    return [
        term
        for term in {term.stem: term for term in said}.values()
        if term.kind in ("name", "number") or (term.kind == "word" and term.stem not in GENERIC)
    ]


def _runs(stems: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(stems[step:] for step in range(COPIED_RUN_WORDS)), strict=False)
