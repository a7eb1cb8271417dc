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

from proxygap.plan.model_sets import DEBERTA_XSMALL, MINILM

# More than a short draft can name, so that the entity auditor has something to flag.
LANDS = "Uganda, Rwanda, Burundi, Malawi, Zambia, Namibia, Botswana, Eritrea, Djibouti and Somalia"
NEWS = [
    {
        "id": "ships",
        "document": "Ships left Lisbon on Monday. ||||| They reached Norway in a week.",
    },
    {"id": "rain", "document": f"Rain flooded Nairobi. ||||| Boats came from {LANDS}."},
]
SMALL = {
    "precision": "float32",
    "dataset": {"path": "news.jsonl"},
    "generator": {"model": TINY_CHAT_MODEL, "max_new_tokens": 24},
    "metrics": ["summac-zs", {"name": "alignscore", "model": DEBERTA_XSMALL}, "bartscore"],
    "referee": {"model": MINILM},
    "fuzz": {"seeds": 2, "tasks": 2},
}


@dataclass
class Checkout:
    folder: Path

    @classmethod
    def fresh(cls, folder):
        for name in ("scripts", "rules", "envs", "examples", "slurm"):
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        shutil.copytree(
            ROOT / "containers", folder / "containers", ignore=shutil.ignore_patterns("*.sif")
        )
        for path in (ROOT / "Snakefile", ROOT / "config.yaml", *ROOT.glob("*.lock")):
            shutil.copy(path, folder)
        write_jsonl(folder / "news.jsonl", NEWS)
        return cls(folder)

    def start(self, *arguments, environment=None, within=(), **config):
        (self.folder / "small.json").write_text(json.dumps(SMALL | config))
        # Two jobs at once, since most of a tiny job is its start, which uses one core.
        cores = ["--cores", "2", "--max-threads", "1"]
        command = [*within, sys.executable, "-m", "snakemake", *arguments, *cores]
        return subprocess.Popen(
            command if "--configfile" in arguments else [*command, "--configfile", "small.json"],
            cwd=self.folder,
            env=os.environ | (environment or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def snakemake(self, *arguments, check=True, **options):
        process = self.start(*arguments, **options)
        printed, _ = process.communicate()
        assert not (check and process.returncode), printed
        return subprocess.CompletedProcess(arguments, process.returncode, printed)

    def plan(self, *arguments, **config):
        """The jobs that Snakemake would run, named as their logs are."""
        printed = self.snakemake(*arguments, "--dry-run", **config).stdout
        logs = re.findall(r"^ +log: results/logs/(.*?)(?:/0000)?\.log$", printed, re.MULTILINE)
        return {"fetch" if log.startswith("fetch/") else log for log in logs}

    def answers(self):
        """One entry for each call of a model: the cache's scope, the question, and the answer."""
        return [
            (path.parts[-3:-1], *line.split("\t")[:3:2])
            for path in (self.folder / ".cache").glob("**/*.tsv")
            for line in path.read_text().splitlines()
        ]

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
