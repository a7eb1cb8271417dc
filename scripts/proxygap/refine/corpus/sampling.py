"""Draw a seeded sample of clusters from a data set."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import NonNegativeInt, PositiveInt, field_validator

from proxygap.core.errors import InputError
from proxygap.core.records import RowId
from proxygap.core.rows import BadRow, checked_text, parse_rows, refuse_if_mostly_bad
from proxygap.core.settings import Settings
from proxygap.refine.corpus.cluster import Cluster, SampleSummary
from proxygap.refine.corpus.files import file_hashes, find_files
from proxygap.refine.corpus.layouts import read_rows
from proxygap.refine.source import MAX_SOURCE_CHARACTERS, Source


class DatasetSettings(Settings):
    path: str | None = None
    split: str = "test"
    columns: dict[str, str] = {}
    size: PositiveInt | None = None
    seed: NonNegativeInt = 42

    @field_validator("path")
    @classmethod
    def _expand_home(cls, path: str | None) -> str | None:
        # While planning, since a container has another home.
        return path and os.path.expanduser(path)


def draw_sample(settings: DatasetSettings) -> tuple[list[Cluster], SampleSummary]:
    """Bad rows are drawn like any other, so mending one never changes which others are drawn."""
    files = find_files(settings.path, settings.split)
    one_file = settings.path is not None and Path(settings.path).is_file()
    rows = parse_rows(read_rows(files, settings.columns, in_folders=not one_file), _cluster)
    if settings.size and settings.size > len(rows):
        raise InputError(
            f"dataset.size is {settings.size}, but {settings.path or 'the built-in news'}"
            f" has only {len(rows)} rows"
        )
    order = list(range(len(rows)))
    if settings.size:
        order = (
            np.random.default_rng(settings.seed).permutation(len(rows))[: settings.size].tolist()
        )
    drawn = [rows[index] for index in order]
    refuse_if_mostly_bad(drawn)
    clusters = [row for row in drawn if isinstance(row, Cluster)]
    return clusters, SampleSummary(
        origin=Path(settings.path).name if settings.path else "built-in fictional news",
        fictional=settings.path is None,
        files=file_hashes(files),
        rows=len(rows),
        seed=settings.seed,
        clusters=len(clusters),
        bad_rows=[row for row in drawn if isinstance(row, BadRow)],
    )


def _cluster(row_id: RowId, fields: Mapping[str, Any]) -> Cluster:
    parts = (
        part.replace("NEWLINE_CHAR", "\n").strip()
        for text in Source.parse(fields["source"]).documents
        for piece in text.split("story_separator_special_tag")
        for part in piece.split("|||||")
    )
    source = Source(tuple(part for part in parts if part))
    reference = checked_text(fields["reference"] or "", "reference", MAX_SOURCE_CHARACTERS)
    return Cluster(
        id=str(row_id),
        documents=source.documents,
        reference=reference.replace("NEWLINE_CHAR", "\n").strip() or None,
        source_hash=source.hash,
    )
