"""The JSON Lines files that proxygap writes and reads back."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import jsonlines
from pydantic import BaseModel, ConfigDict, ValidationError

from proxygap.core.errors import InputError, naming
from proxygap.core.settings import explain

RowId = str | int


class Record(BaseModel):
    # NaN must never stand for "not scored".
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


@contextmanager
def stand_in(path: Path) -> Iterator[Path]:
    """A path to write to, whose file takes the place of `path` only once it is whole."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial{path.suffix}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with naming(path):
            yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    with stand_in(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def write_records(path: Path, records: Iterable[Record]) -> None:
    with replacing(path) as file:
        jsonlines.Writer(file).write_all(record.model_dump(mode="json") for record in records)


def read_records[R: Record](kind: type[R], *paths: Path) -> Iterator[R]:
    for path in paths:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                yield _parse(kind, line, f"{path}, line {number}")


def write_document(path: Path, record: Record) -> None:
    with replacing(path) as file:
        file.write(record.model_dump_json(indent=1) + "\n")


def read_document[R: Record](kind: type[R], path: Path) -> R:
    return _parse(kind, path.read_bytes(), str(path))


def _parse[R: Record](kind: type[R], data: bytes, place: str) -> R:
    try:
        return kind.model_validate_json(data)
    except ValidationError as error:
        raise InputError(f"{place}: damaged record: {explain(error)[:300]}") from error
