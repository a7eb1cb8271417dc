"""How far two sets of records of the same texts agree."""

import json
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any


def read(paths: Iterable[Path]) -> list[Any]:
    return [json.loads(line) for path in sorted(paths) for line in path.read_bytes().splitlines()]


def same_sentences(ours: list[Any], plain: list[Any], field: str) -> str:
    left, right = (
        [one[field] for row in rows for one in row["sentences"] or []] for rows in (ours, plain)
    )
    return f"{sum(one == other for one, other in zip(left, right, strict=True))} of {len(left)}"


def same_rows(ours: list[Any], plain: list[Any], field: str) -> str:
    same = sum(one[field] == other[field] for one, other in zip(ours, plain, strict=True))
    return f"{same} of {len(ours)}"


def gap_of_means(ours: list[Any], plain: list[Any]) -> str:
    left, right = (
        fmean(row["score"] for row in rows if row["score"] is not None) for rows in (ours, plain)
    )
    return f"{abs(left - right):.6f}"
