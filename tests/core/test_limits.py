"""Input past a limit is refused in a process that has too little memory to read it."""

import json
import os
import subprocess
import sys

import pyarrow
import pyarrow.parquet
import pytest
from support import write_jsonl

from proxygap.core import limits
from proxygap.core.cells import InMemory
from proxygap.core.errors import InputError
from proxygap.core.tables import read_whole_rows
from proxygap.refine.items import read_items

GOOD = {"source": "Rain fell.", "summary": "Rain."}
READER = """
import resource, sys
from pathlib import Path
from proxygap.core.errors import InputError
from proxygap.core.tables import read_whole_rows

resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
for name in sys.argv[1:]:
    try:
        print(name, len(read_whole_rows(Path(name), {})))
    except InputError as error:
        print(error)
"""


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    megabyte = pyarrow.array(["x" * 2**20])
    repeated = pyarrow.DictionaryArray.from_arrays([0] * 8192, megabyte)
    for name, column in {
        "repeated.parquet": repeated,
        "listed.parquet": pyarrow.ListArray.from_arrays([0, len(repeated)], repeated),
        "rows.parquet": pyarrow.nulls(limits.MAX_ROWS + 1),
    }.items():
        table = pyarrow.table({"source": column})
        pyarrow.parquet.write_table(table, tmp_path / name, store_schema=False)
    for name in ("line.jsonl", "line.csv"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(2 * limits.MAX_LINE_CHARACTERS)
    (tmp_path / "rows.jsonl").write_text("{}\n" * (limits.MAX_ROWS + 1))
    (tmp_path / "deep.json").write_text("[" * 10**7)
    messages = {
        "repeated.parquet": "repeated.parquet: larger than the limit of 1 GiB when unpacked",
        "listed.parquet": "listed.parquet: larger than the limit of 1 GiB when unpacked",
        "rows.parquet": "rows.parquet: has more than the limit of 2,000,000 rows",
        "rows.jsonl": "rows.jsonl: has more than the limit of 2,000,000 rows",
        "line.jsonl": "line.jsonl, line 1: longer than the limit of 20,000,000 characters",
        "line.csv": "line.csv, line 1: longer than the limit of 20,000,000 characters",
        "deep.json": "deep.json: nested deeper than the limit of 100 levels",
    }
    command = [sys.executable, "-c", READER, *messages]
    # Each thread's stack counts towards the cap.
    variables = os.environ | {"OMP_NUM_THREADS": "1"}
    printed = subprocess.check_output(command, cwd=tmp_path, env=variables, text=True)
    assert printed.replace("; split it", "").splitlines() == list(messages.values())


def test_a_long_or_deep_line_costs_that_row_alone(tmp_path):
    long = GOOD | {"notes": "x" * limits.MAX_LINE_CHARACTERS}
    at_limit, past_limit = (GOOD | {"notes": nested(limits.MAX_DEPTH + n)} for n in (-1, 0))
    path = write_jsonl(tmp_path / "rows.jsonl", [long, at_limit, past_limit, GOOD])
    errors = [row.error for row in read_whole_rows(path, {})]
    assert errors == [limits.TOO_LONG, None, limits.TOO_DEEP, None]


def test_records_that_never_end_are_refused():
    looped = dict(GOOD)
    looped["self"] = looped
    assert read_items(InMemory("data", [GOOD, looped]), {})[1].error.endswith(limits.TOO_DEEP)
    with pytest.raises(InputError, match="more than the limit"):
        read_items(InMemory("data", iter(lambda: GOOD, None)), {})
