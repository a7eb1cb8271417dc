import json
import re

import pytest
from support import ROOT, write_jsonl
from typer.testing import CliRunner

from proxygap.cli.main import app
from proxygap.core.errors import InputError
from proxygap.refine.corpus.sampling import DatasetSettings, draw_sample
from proxygap.refine.probe.checkers import FunctionChecker
from proxygap.refine.probe.probing import probe

SOURCES = [cluster.source for cluster in draw_sample(DatasetSettings())[0]]


def probed(function):
    result, _ = probe(FunctionChecker(function), SOURCES, name="checker", count=10)
    return result, {finding.kind for finding in result.findings}


def test_an_exact_checker_has_no_finding():
    result, kinds = probed(lambda source, summary: bool(summary) and summary in source)
    assert kinds == set()
    assert {point.found.rate for point in result.positions} == {1}


@pytest.mark.parametrize("words", [300, 1200])
def test_a_window_is_found_and_measured(words):
    result, kinds = probed(lambda claim, context: claim in " ".join(context.split()[:words]))
    assert kinds == {"window", "empty"}
    assert words - 60 < result.window.words <= words


def test_a_checker_that_skips_the_middle_has_no_window():
    result, kinds = probed(lambda source, summary: summary in source[:900] + source[-900:])
    assert "position" in kinds
    assert result.window is None


def test_a_checker_that_fails_any_long_source_or_reads_only_its_end():
    assert "length" in probed(lambda source, summary: len(source) < 3000 and summary in source)[1]
    assert "position" in probed(lambda prediction, reference: prediction in reference[-400:])[1]


@pytest.mark.parametrize(
    ("function", "said"),
    [(lambda *_: 0.7, "cannot tell"), (lambda source, summary: summary not in source, "Higher")],
)
def test_a_checker_that_does_not_work_gets_no_clean_verdict(function, said):
    (finding,) = probed(function)[0].findings
    assert said in finding.text


def test_a_checker_that_fails_is_an_error_or_a_finding():
    with pytest.raises(InputError, match="no finite number"):
        probed(lambda source, summary: float("nan"))
    assert "crash" in probed(lambda source, summary: (summary in source) / (len(source) < 5000))[1]


def test_the_command_finds_that_word_overlap_misses_negation(tmp_path):
    rows = [{"article": source.text.replace("the", "<b>the", 1)} for source in SOURCES]
    write_jsonl(tmp_path / "in.jsonl", rows)
    checker = f"{ROOT}/examples/overlap_checker.py:overlap"
    options = f"--data {tmp_path}/in.jsonl --column source=article --out {tmp_path}/out"
    result = CliRunner().invoke(app, ["probe", checker, *options.split()])
    assert result.exit_code == 1, result.output
    assert re.search(r"It misses negation: (\d+) of \1 cases", result.stdout)
    assert json.loads((tmp_path / "out/probe.json").read_text())["format"] == 1
    assert "data:image/svg+xml" in (tmp_path / "out/report.html").read_text()
