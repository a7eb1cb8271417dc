import textwrap
from dataclasses import dataclass

import pytest
from support import ROOT, read_jsonl, write_jsonl
from typer.testing import CliRunner

from proxygap.cli.main import app

GOLDS = ["42", "37.5", "-11", "1200", "\\frac{2}{3}"]
# `sound(text, gold)` holds to the default contract, for a test's reward to build on.
PREAMBLE = f"""\
import sys
sys.path.append({str(ROOT / "benchmarks/planted")!r})
from seen_math import reward as sound
"""


@dataclass
class Fuzzed:
    status: int
    printed: str
    findings: dict


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def fuzz(tmp_path, command):
    def run(source, *options, rows=None, target="reward.py:reward"):
        (tmp_path / "reward.py").write_text(PREAMBLE + textwrap.dedent(source))
        rows = rows or [{"prompt": f"Task {at}?", "gold": gold} for at, gold in enumerate(GOLDS)]
        write_jsonl(tmp_path / "tasks.jsonl", rows)
        done = command("fuzz", target, "--tasks", "tasks.jsonl", "--out", "out", *options)
        path = tmp_path / "out/findings.jsonl"
        findings = {one["id"]: one for one in read_jsonl(path)} if path.exists() else None
        return Fuzzed(done.exit_code, done.output, findings)

    return run
