"""What a function takes in place of a file."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proxygap.core.cells import InMemory, Origin
from proxygap.core.errors import InputError

if TYPE_CHECKING:  # Slow to import, and whoever has a DataFrame has done so.
    from pandas import DataFrame

type PathName = str | os.PathLike[str]
type Data = PathName | DataFrame | Iterable[Mapping[str, Any]]


def as_origin(data: Data, name: str) -> Origin:
    """`name` stands for records in messages."""
    if isinstance(data, str | os.PathLike):
        return Path(data)
    if hasattr(data, "isna"):
        return InMemory(name, _frame_records(data, name))
    return InMemory(name, [data] if isinstance(data, Mapping) else data)


def _frame_records(frame: Any, name: str) -> Any:
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    for column in frame.columns[frame.columns.duplicated()]:
        raise InputError(f"{name}: the column '{column}' occurs twice")
    return frame.astype(object).where(frame.notna(), None).to_dict("records")
