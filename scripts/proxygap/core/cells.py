"""The rows, columns and cells of a user's table, whatever its format."""

import ast
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proxygap.core.errors import RowError
from proxygap.core.limits import as_plain_data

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


def fold(name: object) -> str:
    """A column's name, whatever its case and the gaps between its words."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def is_blank(values: Iterable[Any]) -> bool:
    return all(value is None or (isinstance(value, str) and not value.strip()) for value in values)
