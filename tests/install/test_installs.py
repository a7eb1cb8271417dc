import json
import subprocess

import pytest
from typer.testing import CliRunner

from proxygap.cli.main import app

SMALL = {"seeds": 2, "tasks": 1, "verifiers": {"math": [], "tool_call": ["buggy"], "code": []}}


def test_the_wheel_runs_the_fuzz_branch_without_torch(from_wheel, study):
    assert "No module named 'torch'" in from_wheel.shell("python -c 'import torch'", study).stderr
    (study / "config.yaml").write_text(json.dumps({"fuzz": SMALL}))
    first, again = (from_wheel.shell("proxygap run fuzz", study) for _ in range(2))
    assert (first.returncode, again.returncode) == (0, 0), first.stderr
    assert "Nothing to be done" in again.stderr
    assert first.stdout.count("Report: results/fuzz/report.html") == 1
    assert again.stdout in first.stdout
    assert "Report: results/fuzz/report.html" in again.stdout
    assert (study / "results/fuzz/report.html").is_file()
    assert not (from_wheel.folder / "models").exists()
    # This folder is a job's PYTHONPATH, in an image too.
    (packages,) = (study / ".cache/proxygap/packages").iterdir()
    assert [path.name for path in packages.iterdir()] == ["proxygap"]


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("run", "models"),
        ("run --profile slurm", "slurm"),
        ("audit examples/summaries.jsonl --out out.jsonl", "models"),
    ],
)
def test_the_wheel_names_the_missing_extra(from_wheel, study, line, extra):
    done = from_wheel.shell(f"proxygap {line}", study)
    assert done.returncode == 2
    assert f"pip install 'proxygap[{extra}] @ file://" in done.stderr
    assert not (study / "results").exists()


def test_a_git_url_gives_the_workflow_and_its_commit(from_git, repository, tmp_path):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=repository, text=True)
    done = from_git.shell("proxygap init .", tmp_path)
    assert done.returncode == 0, done.stderr
    assert list(from_git.folder.glob("lib/*/site-packages/proxygap/workflow/rules/fuzz.smk"))
    done = from_git.shell(
        "proxygap score examples/summaries.jsonl --metric rouge --out o", tmp_path
    )
    assert f"[models] @ git+{repository.as_uri()}@{commit.strip()}" in done.stderr


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "config.yaml").write_text("depth: 1\n")
    done = CliRunner().invoke(app, ["init", str(tmp_path)])
    assert f"Kept {tmp_path / 'config.yaml'}" in done.stdout
    assert (tmp_path / "config.yaml").read_text() == "depth: 1\n"
    assert (tmp_path / "slurm/config.yaml").is_file()
    assert CliRunner().invoke(app, ["init", str(tmp_path / "config.yaml")]).exit_code == 2


def test_a_config_that_is_no_yaml_exits_2(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("auditors: [entity\n")
    done = CliRunner().invoke(app, ["run"])
    assert done.exit_code == 2
    assert "config.yaml: " in done.stderr
