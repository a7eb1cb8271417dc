"""Each format-N.zip was written when N was new. Every later release must open it whole."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from proxygap.archive import verifying
from proxygap.archive.formats import as_csv, as_latex
from proxygap.cli.main import app
from proxygap.core.hashing import sha256
from proxygap.report.tables import Table

ARCHIVE = Path(__file__).with_name("format-1.zip")
SCORES = "results/refine/metrics/bartscore/0000.jsonl"


@pytest.fixture
def folder(tmp_path):
    with ZipFile(ARCHIVE) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def verify(path):
    done = CliRunner().invoke(app, ["verify", str(path)])
    return done.exit_code, done.output


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "manifest.json").read_text())
    edit(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def forge(folder, name, old, new):
    (folder / name).write_bytes((folder / name).read_bytes().replace(old, new, 1))
    edit_manifest(folder, lambda manifest: manifest["files"].update({name: sha256(folder / name)}))


def test_an_archive_of_format_1_verifies_zipped_and_unpacked(folder):
    assert [verify(path)[0] for path in (ARCHIVE, folder)] == [0, 0]


def test_an_archive_of_format_2_verifies():
    assert verify(ARCHIVE.with_name("format-2.zip"))[0] == 0


def test_changed_missing_and_added_files_are_named(folder):
    (folder / SCORES).write_text("{}")
    (folder / "methods.txt").unlink()
    (folder / "extra.txt").touch()
    code, printed = verify(folder)
    assert code == 1
    assert printed.splitlines()[:3] == [
        f"{SCORES}: changed",
        "methods.txt: missing",
        "extra.txt: added",
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        (SCORES, b'"score": -', b'"score": -1', "tables/means.csv: does not follow"),
        ("tables/errors.tex", b"0.", b"1.", "tables/errors.tex: does not follow"),
        ("results/fuzz/analysis.json", b'"hangs": ', b'"hangs": 1', "analysis.json: "),
        ("results/refine/clusters.jsonl", b"Lisbon", b"Porto", "is not the one that was scored"),
        (
            "results/refine/summaries/t0/0000.jsonl",
            b'"summary": "',
            b'"summary": "A',
            "another summary",
        ),
    ],
)
def test_a_change_with_a_matching_hash_is_found_by_recomputing(folder, name, old, new, fault):
    forge(folder, name, old, new)
    code, printed = verify(folder)
    assert code == 1
    assert fault in printed


def test_a_flipped_byte_in_the_zip_names_its_file(tmp_path):
    data = bytearray(ARCHIVE.read_bytes())
    with ZipFile(ARCHIVE) as archive:
        data[archive.getinfo(SCORES).header_offset + 200] ^= 0xFF
    (tmp_path / "a.zip").write_bytes(data)
    code, printed = verify(tmp_path / "a.zip")
    assert (code, printed.partition(":")[0]) == (1, SCORES)


def test_what_cannot_be_verified_is_bad_input(folder, monkeypatch):
    edit_manifest(folder, lambda manifest: manifest.update(format=3))
    monkeypatch.setattr(verifying, "MAX_UNPACKED_BYTES", 1000)
    for path, cause in [
        (folder, "has format 3; upgrade"),
        (folder / "methods.txt", "not a zip file"),
        (folder / "tables", "has no manifest.json"),
        (ARCHIVE, "past the limit"),
    ]:
        code, printed = verify(path)
        assert (code, cause in printed) == (2, True)


def test_text_stays_text_in_tables():
    assert as_csv([{"name": "=1+1", "mean": -0.5}]).splitlines() == ["name,mean", "'=1+1,-0.5"]
    latex = as_latex(Table("T", ["a_b"], [[r"[x] \input{y} 5% <"]]))
    assert r"{[}x{]} \textbackslash{}input\{y\} 5\% \textless{} \\" in latex
