import csv
import io
import json
import subprocess
from zipfile import ZipFile

import pytest
from rocrate.rocrate import ROCrate
from support import TINY_CHAT_MODEL, chat_server

from proxygap.archive.verifying import verify_archive
from proxygap.core.hashing import sha256

pytestmark = pytest.mark.models

KEY = "made-up-key-0123"


def git(checkout, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, *arguments]
    return subprocess.check_output(command, cwd=checkout.folder, text=True).strip()


def members(checkout):
    with ZipFile(checkout.folder / "results/archive.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_an_archive_holds_how_its_results_were_made(finished):
    git(finished, "init", "--quiet")
    git(finished, "add", "Snakefile", "scripts/proxygap/core/records.py")
    git(finished, "commit", "--quiet", "--message", "Start")
    finished.edit("scripts/proxygap/core/records.py", f"# Never commit {KEY}\n")
    finished.edit("mine.py", "UNTRACKED = True\n")
    finished.snakemake("archive", environment={"PROXYGAP_API_KEY": KEY})

    path, files = finished.folder / "results/archive.zip", members(finished)
    assert verify_archive(path).faults == []
    assert {entity.id for entity in ROCrate(path).data_entities} == files.keys() - {
        "manifest.json",
        "ro-crate-metadata.json",
    }
    provenance = json.loads(files["provenance.json"])
    assert provenance["commit"] == git(finished, "rev-parse", "HEAD")
    assert provenance["inputs"] == {"news.jsonl": sha256(finished.folder / "news.jsonl")}
    assert TINY_CHAT_MODEL in {"{name}@{revision}".format(**pin) for pin in provenance["models"]}
    assert "+# Never commit [PROXYGAP_API_KEY]" in files["uncommitted.diff"]
    assert "+UNTRACKED = True" in files["uncommitted.diff"]
    (draft,) = (
        row for row in csv.DictReader(io.StringIO(files["jobs.csv"])) if row["rule"] == "draft"
    )
    assert float(draft["seconds"]) > 0
    assert "torch" in provenance["setups"][draft["setup"]]["packages"]
    assert "2 news clusters from news.jsonl" in files["methods.txt"]
    assert "{document 2}" in files["prompts.jsonl"]
    assert json.loads(files["config.json"])["fuzz"]["seeds"] == 2

    assert "Ships left Lisbon on Monday." in files["results/refine/clusters.jsonl"]
    assert finished.plan("archive", archive={"sources": False}) == {"archive"}
    finished.snakemake("archive", archive={"sources": False})
    assert "Lisbon" not in members(finished)["results/refine/clusters.jsonl"]
    assert verify_archive(path).faults == []


def test_a_servers_key_reaches_no_file(finished):
    def answer(_request, headers):
        return f"Ships left. The key was {headers['Authorization']}.", "stop"

    with chat_server(answer) as url:
        printed = finished.snakemake(
            "archive",
            environment={"PROXYGAP_API_KEY": KEY},
            generator={"name": "openai", "url": url, "model": "remote", "context_tokens": 9999},
            depth=1,
            auditors=["examples.number_auditor:NumberAuditor"],
            metrics=["summac-zs"],
        ).stdout
    archived = "".join(members(finished).values())
    assert "The key was Bearer [key]." in archived
    assert KEY not in printed + archived
    files = (path for path in finished.folder.rglob("*") if path.is_file())
    assert not [path for path in files if KEY.encode() in path.read_bytes()]
