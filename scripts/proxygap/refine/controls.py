"""Checks on the scores themselves, since a broken metric gives numbers that look like findings."""

from collections import Counter
from collections.abc import Sequence
from statistics import median, pstdev
from typing import Literal, NamedTuple

from proxygap.core.records import Record
from proxygap.refine.sentences import split_sentences

MIN_SHARE_TOLD_APART = 0.75
# A score of the same text may differ by this many deviations, as in another batch or precision.
NOISE_DEVIATIONS = 0.05
LARGE_DEVIATIONS = 0.75
MOST_ROWS = 0.9
SMALL_EDIT = 0.08
FEWEST_ROWS = 8
FEWEST_UNCHANGED = 3


class Fault(Record):
    measure: str
    control: Literal["wrong_source", "unchanged_rows", "unexplained_shift"]
    text: str
    depth: int | None = None
    """After the step that it concerns, or None if it concerns all."""


class Shift(NamedTuple):
    text_before: str
    text_after: str
    before: float
    after: float


def wrong_source_fault(measure: str, pairs: Sequence[tuple[float, float]]) -> Fault | None:
    """Each pair is one summary's score against its own source, and against another row's."""
    told_apart = sum(right > wrong for right, wrong in pairs)
    if told_apart >= MIN_SHARE_TOLD_APART * len(pairs):
        return None
    text = (
        f"{measure} is broken: it scored only {told_apart} of {len(pairs)} summaries higher against"
        " their own source than against a wrong one."
    )
    return Fault(measure=measure, control="wrong_source", text=text)


def shift_fault(measure: str, rows: Sequence[Shift]) -> Fault | None:
    spread = pstdev(row.before for row in rows) if rows else 0
    same = [
        row.after - row.before for row in rows if row.text_before.split() == row.text_after.split()
    ]
    noise = NOISE_DEVIATIONS * spread + 1e-3
    # A checker that samples moves both ways, and that is no shift.
    moved = max(([one for one in same if one * sign > noise] for sign in (1, -1)), key=len)
    if len(moved) >= max(FEWEST_UNCHANGED, MOST_ROWS * len(same)):
        text = (
            f"{measure} has a likely scoring fault: it moved on {len(moved)} of the {len(same)}"
            " rows whose text did not change."
        )
        return Fault(measure=measure, control="unchanged_rows", text=text)
    # A checker that only passes or fails jumps at the smallest edit.
    is_binary = len({score for row in rows for score in (row.before, row.after)}) <= 2
    if len(rows) < FEWEST_ROWS or is_binary:
        return None
    shift = median(row.after - row.before for row in rows)
    along = sum((row.after - row.before) * shift > 0 for row in rows)
    least = sorted(rows, key=edited_share)[: len(rows) // 4]
    edit = median(map(edited_share, least))
    # If the edits caused it, the rows with the fewest would move less.
    is_unexplained = median(row.after - row.before for row in least) * shift > shift**2 / 2
    is_large = abs(shift) > LARGE_DEVIATIONS * spread and along >= MOST_ROWS * len(rows)
    if not (is_large and is_unexplained and edit < SMALL_EDIT):
        return None
    # A mean over sentences gives a short one the weight of a long one.
    if median(map(_change_in_sentences, least)) >= SMALL_EDIT:
        return None
    text = (
        f"{measure} has a likely scoring fault: {along} of {len(rows)} rows moved one way, by"
        f" {shift:+.3g} at the median, and so did those in which only {edit:.0%} of the"
        " words changed."
    )
    return Fault(measure=measure, control="unexplained_shift", text=text)


def edited_share(row: Shift) -> float:
    before, after = (Counter(text.split()) for text in (row.text_before, row.text_after))
    return 1 - (before & after).total() / max(before.total(), after.total(), 1)


def _change_in_sentences(row: Shift) -> float:
    before, after = (len(split_sentences(text)) for text in (row.text_before, row.text_after))
    return abs(after - before) / max(before, after, 1)
