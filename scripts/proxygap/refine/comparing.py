"""Means at one depth, and paired changes between two."""

from collections.abc import Sequence
from statistics import fmean

from proxygap.core.errors import InputError
from proxygap.core.records import Record
from proxygap.refine.items import Judged
from proxygap.stats.paired import wilcoxon_p

Values = Sequence[float | None]
"""One value for each cluster; None where it failed."""


class Mean(Record):
    mean: float | None
    rows: int
    failed: int


class Change(Mean):
    wilcoxon_p: float | None


def mean_of(values: Values) -> Mean:
    known = [value for value in values if value is not None]
    return Mean(
        mean=fmean(known) if known else None, rows=len(known), failed=len(values) - len(known)
    )


def differences(*, before: Values, after: Values) -> list[float | None]:
    # Rounded as the scores are, so that the test sees ties and zeros as such.
    return [
        None if old is None or new is None else round(new - old, 6)
        for old, new in zip(before, after, strict=True)
    ]


def change_of(changes: Values) -> Change:
    known = [change for change in changes if change is not None]
    return Change(**dict(mean_of(changes)), wilcoxon_p=wilcoxon_p(known))


def common_signature(records: Sequence[Judged], what: str) -> str:
    first, *others = dict.fromkeys(record.signature for record in records)
    if others:
        raise InputError(
            f"{what}: cannot compare scores with different signatures:\n  {first}\n  {others[0]}"
        )
    return first
