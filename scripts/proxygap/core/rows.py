"""Check a file's rows: a bad one costs that row, and too many refuse the file."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from proxygap.core.cells import Row
from proxygap.core.errors import InputError, RowError
from proxygap.core.records import Record, RowId

MAX_BAD_SHARE = 0.2
BAD_ROWS_SHOWN = 5


class BadRow(Record):
    id: RowId
    error: str


def parse_rows[T](
    rows: Sequence[Row], parse: Callable[[RowId, Mapping[str, Any]], T]
) -> list[T | BadRow]:
    """One result for each row. In a file without ids, a row's id is its position from 0."""
    has_ids = any(row.fields.get("id") not in (None, "") for row in rows)
    places: dict[str, str] = {}
    parsed: list[T | BadRow] = []
    for position, row in enumerate(rows):
        row_id = _row_id(row.fields.get("id")) if has_ids else position
        try:
            if row.error:
                raise RowError(row.error)
            if row_id is None:
                raise RowError("the id is missing, or is neither text nor a whole number")
            if (first := places.setdefault(str(row_id), row.place)) != row.place:
                raise RowError(f"the id '{row_id}' is already used at {first}")
            parsed.append(parse(row_id, row.fields))
        except RowError as error:
            name = row.place if row_id is None else row_id
            parsed.append(BadRow(id=name, error=f"{row.place}: {error}"))
    return parsed


def refuse_if_mostly_bad(rows: Sequence[object]) -> None:
    bad = [row.error for row in rows if isinstance(row, BadRow)]
    if len(bad) == len(rows) or len(bad) > max(1, MAX_BAD_SHARE * len(rows)):
        heading = f"{len(bad)} of {len(rows)} rows are bad, and the limit is {MAX_BAD_SHARE:.0%}:"
        raise InputError("\n  ".join([heading, *bad[:BAD_ROWS_SHOWN]]))


def checked_text(value: Any, name: str, max_characters: int) -> str:
    if value is None:
        raise RowError(f"the {name} is missing")
    if not isinstance(value, str):
        raise RowError(f"the {name} must be text, not {repr(value)[:40]}")
    if len(value) > max_characters:
        raise RowError(f"the {name} is longer than the limit of {max_characters:,} characters")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise RowError(f"the {name} holds half of a Unicode surrogate pair") from error
    return value


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _row_id(value: Any) -> RowId | None:
    if isinstance(value, str):
        return value.strip() if value.strip() and value.strip().isprintable() else None
    # pandas turns a column of whole numbers into floats when one is missing.
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None
