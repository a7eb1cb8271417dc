"""A summary with its source: what auditors and metrics work on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from proxygap.core.cells import Column, Columns, Origin
from proxygap.core.errors import InputError, RowError
from proxygap.core.hashing import digest
from proxygap.core.records import Record, RowId
from proxygap.core.rows import BadRow, checked_text, has_words, parse_rows, refuse_if_mostly_bad
from proxygap.core.tables import read_table, renamed
from proxygap.refine.source import Source

MAX_SUMMARY_CHARACTERS = 100_000
COLUMNS: Columns = {
    "id": Column(("id",), required=False),
    "source": Column(("source", "document", "documents")),
    "summary": Column(("summary",)),
    "reference": Column(("reference",), required=False),
}


# Keywords only: by position, source and summary are easily swapped, and the score looks fine.
@dataclass(frozen=True, kw_only=True)
class Item:
    id: RowId
    source: Source
    summary: str
    anchors: tuple[str, ...] | None = None
    reference: str | None = None

    def __post_init__(self) -> None:
        if not has_words(checked_text(self.summary, "summary", MAX_SUMMARY_CHARACTERS)):
            raise RowError("the summary is empty")


class Judged(Record):
    """What every audit and score says about the texts that it is for."""

    id: RowId
    signature: str
    source_hash: str | None = None
    summary_hash: str | None = None
    error: str | None = None


def read_items(origin: Origin, columns: Mapping[str, str]) -> list[Item | BadRow]:
    rows = parse_rows(
        read_table(origin, renamed(COLUMNS, columns)),
        lambda row_id, fields: Item(
            id=row_id,
            source=Source.parse(fields["source"]),
            summary=fields["summary"],
            reference=_reference(fields.get("reference")),
        ),
    )
    refuse_if_mostly_bad(rows)
    return rows


def _reference(value: Any) -> str | None:
    """Most commands need none, so an odd cell fails no row."""
    is_text = isinstance(value, str) and has_words(value) and len(value) <= MAX_SUMMARY_CHARACTERS
    return value if is_text else None


def judge_rows[Result](
    rows: Sequence[Item | BadRow], judge: Callable[[list[Item]], Sequence[Result | RowError]]
) -> Iterator[tuple[dict[str, Any], Result | None]]:
    """For each row in order, its fields of `Judged`, and its result unless it failed."""
    items = [row for row in rows if isinstance(row, Item)]
    results = list(judge(items))
    if len(results) != len(items):
        raise InputError(f"an auditor or metric gave {len(results)} results for {len(items)} rows")
    remaining = iter(results)
    for row in rows:
        if isinstance(row, BadRow):
            yield {"id": row.id, "error": row.error}, None
            continue
        fields = {"id": row.id, "source_hash": row.source.hash, "summary_hash": digest(row.summary)}
        result = next(remaining)
        if isinstance(result, RowError):
            yield {**fields, "error": str(result)}, None
        else:
            yield fields, result
