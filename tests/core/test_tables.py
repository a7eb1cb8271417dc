import csv
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write_jsonl

from proxygap.core import limits, readers
from proxygap.core.errors import InputError
from proxygap.core.rows import BadRow
from proxygap.refine.items import read_items

ROWS = [
    {"id": "a", "source": 'Café "Nord"; it shut, for good.\nOn Monday.', "summary": "It shut."},
    {"id": "b", "source": "Rain fell.", "summary": "NA"},
]
CLEAN = 'id,source,summary\na,"Café ""Nord""; it shut, for good.\nOn Monday.",It shut.\nb,Rain fell.,NA\n'  # noqa: E501


def read(path, **columns):
    return [
        {"id": row.id, "source": row.source.text, "summary": row.summary}
        for row in read_items(path, columns)
    ]


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("rows.jsonl", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
        ("rows.json", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
        ("rows.json", lambda frame, path: frame.to_json(path, orient="records", indent=2)),
        ("rows.parquet", lambda frame, path: frame.to_parquet(path)),
        ("rows.csv", lambda frame, path: frame.to_csv(path)),
        ("ROWS.CSV", lambda frame, path: frame.to_csv(path, sep=";", encoding="utf-8-sig")),
        ("rows.tsv", lambda frame, path: frame.to_csv(path, sep="\t", index=False)),
    ],
)
def test_every_format_gives_the_same_rows(tmp_path, name, save):
    save(pd.DataFrame(ROWS), tmp_path / name)
    assert read(tmp_path / name) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("id,source,summary", " ID , Source,SUMMARY"),
        f"Export of 3 May,,\n\n{CLEAN}",
        CLEAN.replace("\nb,", "\n,,\n\nb,") + ",,\n",
    ],
)
def test_csv_as_people_save_it(tmp_path, text):
    (tmp_path / "rows.csv").write_bytes(text.encode())
    assert read(tmp_path / "rows.csv") == ROWS


@given(
    st.lists(st.text(st.sampled_from("ab ,;|\t\"'\né"), max_size=20), min_size=1, max_size=5),
    st.sampled_from(readers.DELIMITERS),
)
def test_any_text_survives_csv(tmp_path_factory, endings, delimiter):
    path = tmp_path_factory.mktemp("csv") / "rows.csv"
    rows = [
        {"id": f"r{n}", "source": f"x{end}", "summary": f"y{end}"} for n, end in enumerate(endings)
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    assert read(path) == rows


def test_a_list_of_documents_survives_pandas_csv(tmp_path):
    documents = ["It's one.", 'And "two".']
    pd.DataFrame([{"source": documents, "summary": "Both."}]).to_csv(tmp_path / "rows.csv")
    (row,) = read_items(tmp_path / "rows.csv", {})
    assert list(row.source.documents) == documents


def test_own_column_names(tmp_path):
    path = write_jsonl(tmp_path / "rows.jsonl", [{"Article": "Rain fell.", "summary": "Rain."}])
    assert read(path, source="article") == [{"id": 0, "source": "Rain fell.", "summary": "Rain."}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "a.csv: has no rows"),
        ("a.csv", b"id,text,summary\n1,x,y\n", "no column 'source'.*id, text, summary"),
        ("a.csv", b"source,Source,summary\nx,y,z\n", "'source' occurs twice"),
        ("a.csv", b'source,summary\nx,y\n"x,y\nx,y\n', "row 3: a quote is misplaced"),
        ("a.csv", "source,summary\ncafé,y\n".encode("cp1252"), "line 2: not UTF-8"),
        ("a.json", b"[{", "not valid JSON"),
        ("a.jsonl", b"[" * 100_000, "line 1: nested deeper than the limit"),
        ("a.parquet", b"text", "not a Parquet file"),
        ("a.xlsx", b"text", "must end in one of"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_of_the_file_names_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_items(tmp_path / name, {})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "c", "source": "x"', "not valid JSON"),
        ('{"id": "a", "source": "x", "summary": "y"}', "already used at"),
        ('{"source": "x", "summary": "y"}', "the id is missing"),
        ('{"id": "c", "source": 7, "summary": "y"}', "must be text"),
        ('{"id": "c", "source": "x", "summary": "\\ud800 y"}', "surrogate"),
        (json.dumps({"id": "c", "source": "x" * 1_000_001, "summary": "y"}), "limit of 1,000,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_costs_that_row_alone(tmp_path, line, cause):
    path = write_jsonl(tmp_path / "rows.jsonl", ROWS)
    path.write_text(f"{path.read_text()}{line}\n")
    *good, bad = read_items(path, {})
    assert [row.id for row in good] == ["a", "b"]
    assert isinstance(bad, BadRow)
    assert "rows.jsonl, line 3" in bad.error
    assert cause in bad.error


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_items(tmp_path / "huge.jsonl", {})
