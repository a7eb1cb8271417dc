import json
import shutil

import pytest
from support import read_jsonl

pytestmark = pytest.mark.models


def test_a_run_ends_with_both_branches_and_the_report(first_run):
    checkout, printed = first_run
    for expected in ("Verdict, depth 1 to depth 2", "false-positive rate", "results/report.html"):
        assert expected in printed
    detection = json.loads(checkout.records()["refine/detection.json"])
    assert {mean["rows"] for measure in detection["measures"] for mean in measure["means"]} == {2}
    assert detection["generations"][1]["generated"] > 0


def test_a_run_from_scratch_gives_the_same_bytes(first_run, fresh):
    fresh.snakemake(environment={"PYTHONHASHSEED": "2"})
    assert fresh.records() == first_run[0].records()


def test_lost_results_come_back_from_the_cache_without_a_model_call(first_run, finished):
    answers = set(finished.folder.glob(".cache/**/*.tsv"))
    shutil.rmtree(finished.folder / "results")
    finished.snakemake()
    assert finished.records() == first_run[0].records()
    assert set(finished.folder.glob(".cache/**/*.tsv")) == answers


def test_dropping_the_entity_auditor_changes_the_flags_and_nothing_before(first_run, finished):
    revision = "results/refine/summaries/t1/0000.jsonl"
    shutil.rmtree(finished.folder / "results")
    finished.snakemake(revision, auditors=["truncated"])
    for name in ("anchors", "summaries/t0", "audits/t1/truncated"):
        path = f"refine/{name}/0000.jsonl"
        assert finished.records()[path] == first_run[0].records()[path]

    def asks_for_anchors(checkout):
        return any(
            "leaves out" in str(row["flags"]) for row in read_jsonl(checkout.folder / revision)
        )

    assert asks_for_anchors(first_run[0])
    assert not asks_for_anchors(finished)
