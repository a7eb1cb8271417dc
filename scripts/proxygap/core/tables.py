"""The wanted columns of a user's file, or of records in memory."""

from collections.abc import Mapping
from itertools import islice

from proxygap.core.cells import Column, Columns, InMemory, Origin, Row, fold, is_blank
from proxygap.core.errors import InputError, did_you_mean
from proxygap.core.readers import object_rows, reader_for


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
        object_rows(origin, origin.records)
        if isinstance(origin, InMemory)
        else reader_for(origin)(origin, columns)
    )
    rows = [row for row in found if row.error or not is_blank(row.fields.values())]
    if not rows:
        raise InputError(f"{origin}: has no rows")
    if all(row.error for row in rows):
        raise InputError(f"{rows[0].place}: {rows[0].error}")
    return rows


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
