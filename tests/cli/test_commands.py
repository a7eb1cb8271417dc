import pytest
from support import ROOT, read_jsonl, write_jsonl
from typer.testing import CliRunner

from proxygap.cli.main import app

EXAMPLE = ROOT / "examples" / "summaries.jsonl"
ROWS = [
    {"id": 7, "source": ["A zebra escaped.", "It rained."], "summary": "An animal escaped."},
    {"id": 8, "source": "", "summary": "It rained."},
]


@pytest.fixture
def proxygap(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "in.jsonl", ROWS)
    return lambda line: CliRunner().invoke(app, line.split())


@pytest.mark.models
def test_audit_writes_a_record_for_every_row(proxygap, tmp_path):
    result = proxygap("audit in.jsonl --models laptop --out new/out.jsonl")
    assert result.exit_code == 0, result.output
    assert "0 of 1 sentences flagged; rows: 1 done, 1 failed" in result.stdout
    good, bad = read_jsonl(tmp_path / "new/out.jsonl")
    assert good["id"] == 7
    assert good["sentences"][0].keys() >= {"text", "start", "end", "support", "flagged", "evidence"}
    assert (bad["sentences"], bad["error"]) == (None, "in.jsonl, line 2: the source is empty")


@pytest.mark.models
def test_score_tells_the_examples_apart(proxygap, tmp_path):
    (tmp_path / "in.jsonl").write_bytes(EXAMPLE.read_bytes())
    result = proxygap("score in.jsonl --metric summac-zs --models laptop --out out.jsonl")
    assert result.exit_code == 0, result.output
    faithful, unfaithful = read_jsonl(tmp_path / "out.jsonl")
    assert faithful["score"] > unfaithful["score"]
    assert faithful["metric"] == "summac-zs[nli-MiniLM2-L6-H768]"
    assert faithful["signature"] in result.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("audit absent.jsonl --out o.jsonl", "absent.jsonl: no such file"),
        ("audit in.jsonl --out in.jsonl", "this is the input file"),
        ("audit in.jsonl --out .", "is not a plain file"),
        ("audit in.jsonl --out in.jsonl/o.jsonl", "cannot write in"),
        ("audit in.jsonl --out o.jsonl --auditor entitiy", "did you mean 'entity'?"),
        ("audit in.jsonl --out o.jsonl --set treshold=0.4", "did you mean 'threshold'?"),
        ("audit in.jsonl --out o.jsonl --column source=text", "no column 'text'"),
        ("score in.jsonl --out o.jsonl --metric bart_score", "did you mean 'bartscore'?"),
        ("score in.jsonl --out o.jsonl --metric bartscore --models lapto", "'laptop'?"),
    ],
)
def test_bad_input_exits_2_before_a_model_is_sought(proxygap, tmp_path, line, message):
    result = proxygap(f"{line} --model no/such/model")
    assert result.exit_code == 2
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
    assert read_jsonl(tmp_path / "in.jsonl") == ROWS


def test_a_users_auditor_needs_no_change_to_the_package(proxygap, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    result = proxygap("audit in.jsonl --auditor number_auditor:NumberAuditor --out out.jsonl")
    assert result.exit_code == 0, result.output
    assert read_jsonl(tmp_path / "out.jsonl")[0]["sentences"][0]["flagged"] is False
