"""The paper's mechanism: are supported sentences deleted more often when they are flagged?"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from proxygap.core.records import Record
from proxygap.refine.verdict.tracing import Fate, Trace
from proxygap.stats.paired import Estimate
from proxygap.stats.resampling import bootstrap_interval

# About what fits into 512 tokens beside a sentence.
WINDOW_WORDS = 350


class Tally(Record):
    fate: Fate
    flagged: bool | None
    supported: bool
    """Before the revision, or after it for an added sentence."""
    evidence_is_late: bool
    sentences: int


class Mechanism(Record):
    flagged: int
    flagged_deleted: int
    passed: int
    passed_deleted: int
    difference: Estimate | None
    """Between the two rates of deletion, resampled by row."""


def tallies(traces: Sequence[Trace]) -> list[Tally]:
    counts = Counter(
        (
            one.fate,
            one.flagged,
            bool(one.supported_after if one.before is None else one.supported_before),
            one.evidence_at > WINDOW_WORDS,
        )
        for row in traces
        for one in row.sentences
    )
    return [
        Tally(
            fate=fate, flagged=flagged, supported=supported, evidence_is_late=late, sentences=count
        )
        for (fate, flagged, supported, late), count in sorted(counts.items(), key=repr)
    ]


def mechanism(traces: Sequence[Trace]) -> Mechanism | None:
    rows = np.array([_counts(row) for row in traces])
    flagged, flagged_deleted, passed, passed_deleted = totals = rows.sum(0)
    if not flagged and not passed:
        return None
    difference = None
    # One row on either side would give an interval of no width.
    if (rows[:, [0, 2]] > 0).sum(0).min() > 1:
        resampled = bootstrap_interval(tuple(rows.T), _difference)
        mean = float(_difference(*totals[:, None], axis=0))
        difference = Estimate(mean=mean, low=resampled.low, high=resampled.high)
    return Mechanism(
        flagged=flagged,
        flagged_deleted=flagged_deleted,
        passed=passed,
        passed_deleted=passed_deleted,
        difference=difference,
    )


def _counts(row: Trace) -> list[int]:
    true = {one.before: one for one in row.sentences if one.supported_before}.values()
    groups = (
        [one.fate == "deleted" for one in true if one.flagged is flag] for flag in (True, False)
    )
    return [count for group in groups for count in (len(group), sum(group))]


def _difference(*columns: np.ndarray, axis: int) -> np.ndarray:
    flagged, flagged_deleted, passed, passed_deleted = (column.sum(axis) for column in columns)
    rates: np.ndarray = flagged_deleted / flagged.clip(1) - passed_deleted / passed.clip(1)
    return rates
