"""Rows of a user's JSON Lines, JSON, CSV or Parquet file."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from proxygap.core.errors import InputError, did_you_mean

MAX_FILE_BYTES = 2**30
DELIMITERS = ",\t;|"
MAX_ROWS_ABOVE_HEADER = 20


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


Columns = Mapping[str, Column]


def renamed(columns: Columns, names: Mapping[str, str]) -> Columns:
    """Look for some fields under the user's own column names."""
    for name in names.keys() - columns.keys():
        raise InputError(f"there is no field '{name}'; {did_you_mean(name, columns)}")
    return {**columns, **{name: Column((_fold(column),)) for name, column in names.items()}}


def read_table(path: Path, columns: Columns) -> list[Row]:
    """The rows that are not blank, each with exactly the fields of `columns`."""
    rows = read_whole_rows(path, columns)
    present = dict.fromkeys(_fold(key) for row in rows for key in row.fields)
    chosen = {name: _choose(path, name, column, present) for name, column in columns.items()}
    return [_select(row, chosen) for row in rows]


def read_whole_rows(path: Path, columns: Columns) -> list[Row]:
    """With the file's own fields. `columns` only helps to find the header."""
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}")
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(f"{path}: the name must end in one of {', '.join(READERS)}")
    rows = [row for row in reader(path, columns) if row.error or not _blank(row.fields.values())]
    if not rows:
        raise InputError(f"{path}: has no rows")
    if all(row.error for row in rows):
        raise InputError(f"{rows[0].place}: {rows[0].error}")
    return rows


def read_text(path: Path) -> str:
    _check_size(path)
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from error


def _check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 30} GiB; split it")


def _fold(name: object) -> str:
    return str(name).strip().lower()


def _blank(values: Iterable[Any]) -> bool:
    return all(value is None or (isinstance(value, str) and not value.strip()) for value in values)


def _choose(path: Path, name: str, column: Column, present: Mapping[str, None]) -> str | None:
    found = next((alias for alias in column.names if alias in present), None)
    if found is None and column.required:
        raise InputError(
            f"{path}: no column '{column.names[0]}' for the {name};"
            f" the columns are {', '.join(islice(present, 20))[:300]}"
        )
    return found


def _select(row: Row, chosen: Mapping[str, str | None]) -> Row:
    fields = {}
    for name, column in chosen.items():
        values = [value for key, value in row.fields.items() if _fold(key) == column]
        if len(values) > 1:
            raise InputError(f"{row.place}: the column '{column}' occurs twice")
        fields[name] = values[0] if values else None
    return Row(row.place, fields, row.error)


def _object_row(place: str, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(place, value)
    return Row(place, error=f"expected a JSON object, not {json.dumps(value)[:40]}")


def _json_lines(path: Path, _columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        place = f"{path}, line {number}"
        try:
            if line.strip():
                yield _object_row(place, json.loads(line))
        except (ValueError, RecursionError) as error:
            yield Row(place, error=f"not valid JSON ({getattr(error, 'msg', error)})")


def _json(path: Path, columns: Columns) -> Iterator[Row]:
    try:
        value = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        # pandas and datasets both write JSON Lines under the name .json.
        if getattr(error, "msg", "") != "Extra data":
            raise InputError(f"{path}: not valid JSON ({error})") from error
        yield from _json_lines(path, columns)
        return
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _object_row(f"{path}, row {number}", item)


def _parquet(path: Path, _columns: Columns) -> Iterator[Row]:
    import pyarrow.parquet  # Slow to import, and most runs read no Parquet.

    _check_size(path)
    try:
        table = pyarrow.parquet.ParquetFile(path).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: not a Parquet file ({error})") from error
    for number, fields in enumerate(table.to_pylist(), 1):
        yield Row(f"{path}, row {number}", fields)


def _find_header(text: io.StringIO, columns: Columns) -> tuple[str, int]:
    """The delimiter, and how many rows lie above the one that names the most columns."""
    best = (0, DELIMITERS[0], 0)
    for delimiter in DELIMITERS:
        text.seek(0)
        rows = islice(csv.reader(text, delimiter=delimiter), MAX_ROWS_ABOVE_HEADER + 1)
        for above, cells in enumerate(rows):
            names = {_fold(cell).strip('"') for cell in cells}
            matches = sum(not names.isdisjoint(column.names) for column in columns.values())
            if matches > best[0]:
                best = (matches, delimiter, above)
    return best[1:]


def _csv(path: Path, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)
    text = io.StringIO(read_text(path), newline=None)
    delimiter, above = _find_header(text, columns)
    text.seek(0)
    # Strict, since an unclosed quote would otherwise swallow the rows after it.
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        header = next(islice(reader, above, None), [])
        _refuse_repeated_names(path, header, columns)
        for number, cells in enumerate(reader, above + 2):
            if cells != header and not _blank(cells):
                yield _csv_row(f"{path}, row {number}", header, cells)
    except csv.Error as error:
        raise InputError(f"{path}, row {number + 1}: a quote is misplaced ({error})") from error


def _refuse_repeated_names(path: Path, header: Sequence[str], columns: Columns) -> None:
    names = [_fold(cell) for cell in header]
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
