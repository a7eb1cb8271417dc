"""Rows from JSON Lines, JSON, CSV and Parquet."""

import csv
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from proxygap.core.cells import Columns, Origin, Row, fold, is_blank
from proxygap.core.errors import InputError, RowError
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


def read_text(path: Path) -> str:
    check_size(path, path.stat().st_size)
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error.object.count(b"\n", 0, error.start) + 1) from error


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


def reader_for(path: Path) -> Callable[[Path, Columns], Iterator[Row]]:
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}")
    if path.suffix.lower() not in READERS:
        raise InputError(f"{path}: the name must end in one of {', '.join(READERS)}")
    return READERS[path.suffix.lower()]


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


def object_rows(origin: Origin, values: Iterable[Any]) -> Iterator[Row]:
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
    return object_rows(path, value if isinstance(value, list) else [value])


def _parquet(path: Path, _columns: Columns) -> Iterator[Row]:
    from proxygap.core.parquet import read_parquet  # Slow to import, and most runs read none.

    return object_rows(path, read_parquet(path))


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
        if cells != header and not is_blank(cells):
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
    if is_blank(cells[named:]):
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
