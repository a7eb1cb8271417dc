"""Rows of a user's JSON Lines, JSON, CSV or Parquet file, or of records in memory."""

import ast
import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from proxygap.core.errors import InputError, RowError, did_you_mean
from proxygap.core.limits import (
    MAX_LINE_CHARACTERS,
    MAX_ROWS,
    TOO_DEEP,
    TOO_LONG,
    as_plain_data,
    check_row_count,
    check_size,
)

DELIMITERS = ",\t;|"
MAX_ROWS_ABOVE_HEADER = 20
# Python's parser takes hundreds of bytes for a character.
MAX_LITERAL_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Column:
    """A field, and the names that it goes by in files; the first that is present is read."""

    names: tuple[str, ...]
    required: bool = True


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass(frozen=True)
class InMemory:
    """Records that stand in for a file, and their name in messages."""

    name: str
    records: Iterable[Any]

    def __str__(self) -> str:
        return self.name


Origin = Path | InMemory
Columns = Mapping[str, Column]


def renamed(columns: Columns, names: Mapping[str, str]) -> Columns:
    """Look for some fields under the user's own column names."""
    for name in names.keys() - columns.keys():
        raise InputError(f"there is no field '{name}'; {did_you_mean(name, columns)}")
    return {**columns, **{name: Column((fold(column),)) for name, column in names.items()}}


def read_table(origin: Origin, columns: Columns) -> list[Row]:
    """The rows that are not blank, each with exactly the fields of `columns`."""
    rows = read_whole_rows(origin, columns)
    present = dict.fromkeys(fold(key) for row in rows for key in row.fields)
    chosen = {name: _choose(origin, name, column, present) for name, column in columns.items()}
    return [_select(row, chosen) for row in rows]


def read_whole_rows(origin: Origin, columns: Columns) -> list[Row]:
    """With the file's own fields. `columns` only helps to find the header."""
    found = (
        _object_rows(origin, origin.records)
        if isinstance(origin, InMemory)
        else _reader(origin)(origin, columns)
    )
    rows = [row for row in found if row.error or not _blank(row.fields.values())]
    if not rows:
        raise InputError(f"{origin}: has no rows")
    if all(row.error for row in rows):
        raise InputError(f"{rows[0].place}: {rows[0].error}")
    return rows


def read_text(path: Path) -> str:
    check_size(path, path.stat().st_size)
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error.object.count(b"\n", 0, error.start) + 1) from error


def nested_cell(value: Any) -> Any:
    """A CSV cell holds a list or an object as JSON or, when pandas wrote it, as a literal."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        is_short = len(value) <= MAX_LITERAL_CHARACTERS
        for parse in (json.loads, ast.literal_eval) if is_short else (json.loads,):
            with suppress(
                ValueError, TypeError, SyntaxError, RecursionError, MemoryError, RowError
            ):
                if isinstance(nested := as_plain_data(parse(value)), list | dict):
                    return nested
    return value


def _lines(path: Path) -> Iterator[str]:
    """A line past the limit is cut just after it, so that it never fills the memory."""
    check_size(path, path.stat().st_size)
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
            try:
                line.encode()
            except UnicodeEncodeError as error:
                raise _not_utf8(path, number) from error
            yield line
            while line and not line.endswith("\n"):
                line = file.readline(MAX_LINE_CHARACTERS)


def _not_utf8(path: Path, line: int) -> InputError:
    return InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8")


def _reader(path: Path) -> Callable[[Path, Columns], Iterator[Row]]:
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}")
    if path.suffix.lower() not in READERS:
        raise InputError(f"{path}: the name must end in one of {', '.join(READERS)}")
    return READERS[path.suffix.lower()]


def fold(name: object) -> str:
    """A column's name, whatever its case and the gaps between its words."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def _blank(values: Iterable[Any]) -> bool:
    return all(value is None or (isinstance(value, str) and not value.strip()) for value in values)


def _choose(origin: Origin, name: str, column: Column, present: Mapping[str, None]) -> str | None:
    found = next((alias for alias in column.names if alias in present), None)
    if found is None and column.required:
        raise InputError(
            f"{origin}: no column '{column.names[0]}' for the {name};"
            f" the columns are {', '.join(islice(present, 20))[:300]}"
        )
    return found


def _select(row: Row, chosen: Mapping[str, str | None]) -> Row:
    fields = {}
    for name, column in chosen.items():
        values = [value for key, value in row.fields.items() if fold(key) == column]
        if len(values) > 1:
            raise InputError(f"{row.place}: the column '{column}' occurs twice")
        fields[name] = values[0] if values else None
    return Row(row.place, fields, row.error)


def _object_row(place: str, value: Any) -> Row:
    try:
        fields = as_plain_data(value)
    except RowError as error:
        return Row(place, error=str(error))
    if not isinstance(fields, dict):
        return Row(place, error=f"expected an object with fields, not {fields!r:.40}")
    # NaN is how pandas spells an empty cell.
    empty = (key for key, one in fields.items() if isinstance(one, float) and math.isnan(one))
    return Row(place, fields | dict.fromkeys(empty))


def _object_rows(origin: Origin, values: Iterable[Any]) -> Iterator[Row]:
    listed = list(islice(values, MAX_ROWS + 1))
    check_row_count(origin, len(listed))
    return (_object_row(f"{origin}, row {at}", value) for at, value in enumerate(listed, 1))


def _json_lines(path: Path, _columns: Columns) -> Iterator[Row]:
    # Counted first, since parsing as many rows as the limit takes a gigabyte.
    for number, _ in enumerate(_lines(path), 1):
        check_row_count(path, number)
    for number, line in enumerate(_lines(path), 1):
        place = f"{path}, line {number}"
        try:
            if len(line) > MAX_LINE_CHARACTERS:
                yield Row(place, error=TOO_LONG)
            elif line.strip() == "[":
                yield Row(place, error="a JSON array starts here; name such a file .json")
            elif line.strip():
                yield _object_row(place, json.loads(line))
        except RecursionError:
            yield Row(place, error=TOO_DEEP)
        except ValueError as error:
            yield Row(place, error=f"not valid JSON ({getattr(error, 'msg', error)})")


def _json(path: Path, columns: Columns) -> Iterator[Row]:
    try:
        value = json.loads(read_text(path))
    except RecursionError as error:
        raise InputError(f"{path}: {TOO_DEEP}") from error
    except ValueError as error:
        # pandas and datasets both write JSON Lines under the name .json.
        if getattr(error, "msg", "") != "Extra data":
            raise InputError(f"{path}: not valid JSON ({error})") from error
        return _json_lines(path, columns)
    return _object_rows(path, value if isinstance(value, list) else [value])


def _parquet(path: Path, _columns: Columns) -> Iterator[Row]:
    from proxygap.core.parquet import read_parquet  # Slow to import, and most runs read none.

    return _object_rows(path, read_parquet(path))


def _csv_lines(path: Path) -> Iterator[str]:
    """Without all of a line, there is no telling where its row ends."""
    for number, line in enumerate(_lines(path), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"{path}, line {number}: {TOO_LONG}")
        yield line


def _find_header(path: Path, columns: Columns) -> tuple[str, int]:
    """The delimiter, and how many rows lie above the one that names the most columns."""
    best = (0, DELIMITERS[0], 0)
    for delimiter in DELIMITERS:
        rows = islice(csv.reader(_csv_lines(path), delimiter=delimiter), MAX_ROWS_ABOVE_HEADER + 1)
        # With the wrong delimiter, a quote may never close.
        with suppress(csv.Error):
            for above, cells in enumerate(rows):
                names = {fold(cell).strip('"') for cell in cells}
                matches = sum(not names.isdisjoint(column.names) for column in columns.values())
                if matches > best[0]:
                    best = (matches, delimiter, above)
    return best[1:]


def _csv(path: Path, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    delimiter, above = _find_header(path, columns)
    # Counted first, as in JSON Lines.
    for number, _ in enumerate(_csv_cells(path, delimiter, above)):
        check_row_count(path, number)
    rows = _csv_cells(path, delimiter, above)
    header = next(rows, [])
    _refuse_repeated_names(path, header, columns)
    for number, cells in enumerate(rows, above + 2):
        if cells != header and not _blank(cells):
            yield _csv_row(f"{path}, row {number}", header, cells)


def _csv_cells(path: Path, delimiter: str, above: int) -> Iterator[list[str]]:
    """From the header on."""
    lines, number = _csv_lines(path), above + 1
    # A title's quotes need not be well placed.
    next(islice(csv.reader(lines, delimiter=delimiter), above, above), None)
    try:
        # Strict, since an unclosed quote would otherwise swallow the rows after it.
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            yield cells
            number += 1
    except csv.Error as error:
        raise InputError(f"{path}, row {number}: a quote is misplaced ({error})") from error


def _refuse_repeated_names(path: Path, header: Sequence[str], columns: Columns) -> None:
    names = [fold(cell) for cell in header]
    for column in columns.values():
        for name in column.names:
            if names.count(name) > 1:
                raise InputError(f"{path}: the column '{name}' occurs twice")


def _csv_row(place: str, header: Sequence[str], cells: Sequence[str]) -> Row:
    fields = dict(zip(header, cells, strict=False))
    named = max((index + 1 for index, name in enumerate(header) if name.strip()), default=0)
    if _blank(cells[named:]):
        return Row(place, fields)
    cause = f"{len(cells)} cells under {named} columns; quote text that holds the separator"
    return Row(place, fields, cause)


READERS: dict[str, Callable[[Path, Columns], Iterator[Row]]] = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".json": _json,
    ".csv": _csv,
    ".tsv": _csv,
    ".parquet": _parquet,
}
