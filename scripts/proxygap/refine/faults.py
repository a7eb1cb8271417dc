"""Apply the controls to a loop's records."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from proxygap.refine.controls import Fault, Shift, shift_fault, wrong_source_fault
from proxygap.refine.measures import Series
from proxygap.refine.rounds import Round

REFEREE = "the referee"


def wrong_source_faults(first: Round) -> Iterator[Fault]:
    checked = {
        rows[0].metric: [
            (row.score, row.wrong_source)
            for row in rows
            if row.score is not None and row.wrong_source is not None
        ]
        for rows in first.scores.values()
    }
    checked[REFEREE] = [
        (fmean(one.entailment for one in row.sentences), row.wrong_source)
        for row in first.reviews
        if row.sentences and row.wrong_source is not None
    ]
    yield from filter(None, (wrong_source_fault(name, pairs) for name, pairs in checked.items()))


def shift_faults(series: Sequence[Series], rounds: Sequence[Round]) -> Iterator[Fault]:
    for one in series:
        for (before, after), values in zip(pairwise(rounds), pairwise(one.by_depth), strict=True):
            rows = [
                Shift(old.summary or "", new.summary or "", was, now)
                for old, new, was, now in zip(
                    before.summaries, after.summaries, *values, strict=True
                )
                if was is not None and now is not None
            ]
            if fault := shift_fault(one.name, rows):
                yield fault.model_copy(update={"depth": after.summaries[0].depth})
