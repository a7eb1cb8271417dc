"""How large and how deep a user's input may be."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from proxygap.core.errors import InputError, RowError

MAX_FILE_BYTES = 2**30
MAX_ROWS = 2_000_000
MAX_LINE_CHARACTERS = 20_000_000
# pydantic reads back no JSON that is deeper than 200.
MAX_DEPTH = 100

TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
TOO_LONG = f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters"


def check_size(path: Path, size: int, state: str = "") -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: larger than the limit of {MAX_FILE_BYTES >> 30} GiB{state}; split it"
        )


def check_row_count(origin: object, count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{origin}: has more than the limit of {MAX_ROWS:,} rows; split it")


def as_plain_data(value: Any, depth: int = 1) -> Any:
    """With lists for tuples and NumPy's arrays, and no deeper than the limit."""
    if value is None or type(value) in (str, int, float):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, Mapping | list | tuple):
        return value
    if depth > MAX_DEPTH:
        raise RowError(TOO_DEEP)
    if isinstance(value, Mapping):
        return {str(key): as_plain_data(item, depth + 1) for key, item in value.items()}
    return [as_plain_data(item, depth + 1) for item in value]
