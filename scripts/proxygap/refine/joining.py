"""Pair records with their clusters by id, never by position."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from proxygap.core.errors import InputError
from proxygap.core.hashing import digest
from proxygap.core.records import RowId
from proxygap.refine.items import Judged


class Keyed(Protocol):
    @property
    def id(self) -> RowId: ...

    @property
    def source_hash(self) -> str | None: ...


class Written(Keyed, Protocol):
    @property
    def summary(self) -> str | None: ...


def join[K: Keyed](wanted: Sequence[Keyed], records: Iterable[K], what: str) -> list[K]:
    """The record of each of `wanted`, in that order."""
    by_id: dict[RowId, K] = {}
    for record in records:
        if by_id.setdefault(record.id, record) is not record:
            raise InputError(f"{what}: two records have the id '{record.id}'")
    for row in wanted:
        if row.id not in by_id:
            raise InputError(f"{what}: no record has the id '{row.id}'")
        if by_id[row.id].source_hash not in (row.source_hash, None):
            raise InputError(f"{what}: the record of '{row.id}' was made from another source")
    return [by_id[row.id] for row in wanted]


def join_judgements[J: Judged](
    summaries: Sequence[Written], records: Iterable[J], what: str
) -> list[J]:
    """Likewise, and each audit or score must be of that very summary."""
    joined = join(summaries, records, what)
    for row, record in zip(summaries, joined, strict=True):
        texts = (row.source_hash, digest(row.summary))
        if not record.error and (record.source_hash, record.summary_hash) != texts:
            raise InputError(f"{what}: the record of '{row.id}' was made from another summary")
    return joined
