"""Read a Parquet file, once it is known what it unpacks to."""

from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.compute
from pyarrow.parquet import ParquetFile

from proxygap.core.errors import InputError
from proxygap.core.limits import MAX_DEPTH, check_row_count, check_size

BYTES_PER_VALUE = 8
ROWS_MEASURED_AT_ONCE = 128
UNPACKED = " when unpacked"


def read_parquet(path: Path) -> list[dict[str, Any]]:
    check_size(path, path.stat().st_size)
    try:
        with ParquetFile(path) as file:
            check_row_count(path, file.metadata.num_rows)
            _check_unpacked_size(path, file.metadata)
            rows = file.read().to_pylist(maps_as_pydicts="strict")
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
        raise InputError(f"{path}: not a Parquet file that can be read ({error})") from error
    return [_without_padding(row) for row in rows]


def _without_padding(value: Any, depth: int = 0) -> Any:
    """Parquet gives each object of a column the keys of all, so a call gains others' arguments.

    A row and its cells keep their nulls, as they do on their way to a trainer's reward.
    """
    if isinstance(value, list) and depth <= MAX_DEPTH:
        return [_without_padding(item, depth + 1) for item in value]
    if isinstance(value, dict) and depth <= MAX_DEPTH:
        kept = (pair for pair in value.items() if depth < 2 or pair[1] is not None)
        return {key: _without_padding(item, depth + 1) for key, item in kept}
    return value


def _check_unpacked_size(path: Path, metadata: Any) -> None:
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    chunks = [(at, group.column(at)) for group in groups for at in range(group.num_columns)]
    values = sum(
        chunk.num_values * max(BYTES_PER_VALUE, metadata.schema.column(at).length)
        for at, chunk in chunks
    )
    check_size(path, max(values, sum(one.total_uncompressed_size for _, one in chunks)), UNPACKED)
    # The metadata counts a repeated text once. Read as a dictionary, it also takes memory once.
    names = {chunk.path_in_schema for _, chunk in chunks}
    deltas = {one.path_in_schema for _, one in chunks if "DELTA" in "".join(one.encodings)}
    size = 0
    with ParquetFile(path, read_dictionary=list(names - deltas)) as file:
        for at in range(len(groups)):
            for batch in file.iter_batches(ROWS_MEASURED_AT_ONCE, row_groups=[at]):
                size += sum(map(_unpacked_bytes, batch.columns))
                check_size(path, size, UNPACKED)


def _unpacked_bytes(array: Any) -> int:
    if isinstance(array, pyarrow.DictionaryArray):
        lengths = pyarrow.compute.binary_length(array.dictionary).take(array.indices)
        return int(lengths.sum(min_count=0).as_py())
    if isinstance(array, pyarrow.StructArray):
        return sum(map(_unpacked_bytes, array.flatten()))
    if pyarrow.types.is_nested(array.type):
        return _unpacked_bytes(array.values)
    return int(array.nbytes)
