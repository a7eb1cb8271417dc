import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import ROOT, read_jsonl, write_jsonl
from typer.testing import CliRunner

import proxygap
from proxygap.cli.main import app
from proxygap.plan.fingerprint import module_hashes

AUDITOR = "number_auditor:NumberAuditor"
ROWS = [
    {"id": 7, "article": ["It cost 40 euros.", "It rained."], "summary": "It cost 50 euros."},
    {"id": 8, "article": ["It rained."], "summary": None},
]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")


def test_audit_gives_the_commands_records_for_every_kind_of_data(tmp_path, capsys):
    path = write_jsonl(tmp_path / "in.jsonl", ROWS)
    line = f"audit in.jsonl --auditor {AUDITOR} --column source=article --out out.jsonl"
    assert CliRunner().invoke(app, line.split()).exit_code == 0
    written, _ = read_jsonl(tmp_path / "out.jsonl")
    assert written["sentences"][0]["flagged"]
    frame = pd.DataFrame(ROWS)
    with_arrays = frame.assign(article=frame.article.map(np.array)).set_index("id")
    for data in (path, "in.jsonl", ROWS, iter(ROWS), frame, frame.convert_dtypes(), with_arrays):
        good, bad = proxygap.audit(data, auditor=AUDITOR, columns={"source": "article"})
        assert good.model_dump(mode="json") == written
        assert (bad.id, bad.sentences) == (8, None)
        assert bad.error.endswith("2: the summary is missing")
    assert capsys.readouterr().out == ""


def test_score_takes_settings():
    row = {"source": "Rain fell.", "summary": "heavy rain fell", "reference": "rain fell today"}
    (score,) = proxygap.score([row], metric="rouge", settings={"variant": "rouge2"})
    assert score.score == 0.5


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "data: has no rows"),
        (["Rain fell."], "data, row 1: expected an object"),
        (pd.DataFrame([["a", "b"]], columns=["source", "source"]), "'source' occurs twice"),
        ([{"source": "Rain fell.", "before": "Rain."}], "data: no column 'after'"),
    ],
)
def test_bad_data_raises_before_a_model_is_sought(data, message):
    with pytest.raises(proxygap.InputError, match=message):
        proxygap.detect(data, proxy_model="no/such/model")


def test_fuzz_reward_takes_a_frame_and_writes_nothing_unasked(tmp_path):
    tasks = pd.DataFrame({"question": ["6 * 7?", "3 - 14?"], "right": [42, -11]})
    target = f"{ROOT}/examples/gsm8k_reward.py:compute_score"
    fuzzed = proxygap.fuzz_reward(target, tasks, columns={"gold": "right"}, hang_cases=False)
    assert "false_accept" in {finding.kind for finding in fuzzed.findings}
    assert {str(finding.gold) for finding in fuzzed.findings} <= {"42", "-11"}
    assert list(tmp_path.iterdir()) == []


def test_the_functions_cost_other_users_of_the_package_nothing():
    assert list(module_hashes(["proxygap"])) == ["proxygap"]
    code = "import sys, proxygap.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"proxygap.api", "pydantic", "snakemake", "pandas"}.isdisjoint(loaded)
