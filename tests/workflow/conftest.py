import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import ROOT, TINY_CHAT_MODEL, write_jsonl

from proxygap.plan.model_sets import DEBERTA_XSMALL

NEWS = [
    {
        "id": "ships",
        "document": "Ships left Lisbon on Monday. ||||| They reached Norway in a week.",
    },
    {"id": "rain", "document": "Rain flooded Nairobi. ||||| The Red Cross sent boats from Uganda."},
]
SMALL = {
    "dataset": {"path": "news.jsonl"},
    "generator": {"model": TINY_CHAT_MODEL, "max_new_tokens": 24},
    "metrics": ["summac-zs", {"name": "alignscore", "model": DEBERTA_XSMALL}, "bartscore"],
    "fuzz": {"seeds": 2, "tasks": 2},
}


@dataclass
class Checkout:
    folder: Path

    @classmethod
    def fresh(cls, folder):
        for name in ("scripts", "rules", "envs", "examples"):
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        for name in ("Snakefile", "config.yaml", "requirements.lock"):
            shutil.copy(ROOT / name, folder)
        write_jsonl(folder / "news.jsonl", NEWS)
        return cls(folder)

    def snakemake(self, *arguments, environment=None, check=True, **config):
        (self.folder / "small.json").write_text(json.dumps(SMALL | config))
        command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2"]
        done = subprocess.run(
            [*command, "--configfile", "small.json"],
            cwd=self.folder,
            env=os.environ | (environment or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert not (check and done.returncode), done.stdout
        return done

    def plan(self, **config):
        """The jobs that Snakemake would run, named as their logs are."""
        printed = self.snakemake("--dry-run", **config).stdout
        return set(re.findall(r"^ +log: results/logs/(.*?)(?:/0000)?\.log$", printed, re.MULTILINE))

    def edit(self, name, addition="\nEDITED = True\n"):
        with (self.folder / name).open("a") as file:
            file.write(addition)

    def records(self):
        results = self.folder / "results"
        return {
            str(path.relative_to(results)): path.read_bytes()
            for path in results.rglob("*.*")
            if path.relative_to(results).parts[0] not in ("logs", "timings")
        }


@pytest.fixture
def fresh(tmp_path):
    return Checkout.fresh(tmp_path)


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    checkout = Checkout.fresh(tmp_path_factory.mktemp("run"))
    return checkout, checkout.snakemake(environment={"PYTHONHASHSEED": "1"}).stdout


@pytest.fixture
def finished(first_run, tmp_path):
    return Checkout(shutil.copytree(first_run[0].folder, tmp_path / "copy"))
