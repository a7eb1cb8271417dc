"""Rows from each layout in which news clusters come."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from proxygap.core.cells import Column, Row
from proxygap.core.errors import InputError
from proxygap.core.readers import READERS, read_text
from proxygap.core.tables import read_table, renamed
from proxygap.refine.corpus.files import is_parallel_text

COLUMNS = {
    "id": Column(("id",), required=False),
    "source": Column(("document", "documents", "source")),
    "reference": Column(("reference", "summary"), required=False),
}
REFERENCE_FILES = ("reference.txt", "summary.txt")


def read_rows(files: Sequence[Path], columns: Mapping[str, str], *, in_folders: bool) -> list[Row]:
    name = files[0].name
    if files[0].suffix.lower() not in READERS and is_parallel_text(name):
        return _parallel_lines(*files)
    if in_folders and name.lower().endswith(".txt"):
        by_folder = groupby(files, key=lambda path: path.parent)
        return [_folder_row(folder, list(texts)) for folder, texts in by_folder]
    return [row for path in files for row in read_table(path, renamed(COLUMNS, columns))]


def _lines(path: Path) -> list[str]:
    # Not splitlines(): articles hold form feeds, lone carriage returns and U+2028.
    return read_text(path).rstrip("\r\n").split("\n")


def _parallel_lines(sources: Path, references: Path | None = None) -> list[Row]:
    texts = _lines(sources)
    summaries = _lines(references) if references else [""] * len(texts)
    if len(texts) != len(summaries):
        raise InputError(
            f"{sources} has {len(texts)} lines but {references} has {len(summaries)},"
            " so they cannot be paired"
        )
    return [
        Row(f"{sources}, line {number}", {"source": text, "reference": summary})
        for number, (text, summary) in enumerate(zip(texts, summaries, strict=True), 1)
    ]


def _folder_row(folder: Path, files: Sequence[Path]) -> Row:
    try:
        texts = {path.name.lower(): read_text(path).replace("\r\n", "\n") for path in files}
    except InputError as error:
        return Row(str(folder), {"id": folder.name}, str(error))
    references = [texts.pop(name) for name in REFERENCE_FILES if name in texts]
    return Row(
        str(folder),
        {
            "id": folder.name,
            "source": list(texts.values()),
            "reference": next(iter(references), ""),
        },
    )
