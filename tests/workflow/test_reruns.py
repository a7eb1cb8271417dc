import json
import os
import shutil

import pytest
from support import read_jsonl

from proxygap.plan.model_sets import DEBERTA_LARGE

pytestmark = pytest.mark.models

METRICS = {"metrics/summac-zs", "metrics/alignscore", "metrics/bartscore"}
END = {"detection", "report"}
FUZZ_END = {"analysis", "optimisation", "search", "report"}
AFTER_FIRST_AUDIT = {
    *("revise_t1", "audit_t2/entity", "audit_t2/truncated"),
    *("revise_t2", "audit_final/entity", "audit_final/truncated"),
    *METRICS,
    "review",
    *END,
}
PACKAGE = "scripts/proxygap"


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in finished.snakemake().stdout


def test_touches_comments_and_spelt_out_defaults_rerun_nothing(finished):
    (finished.folder / "news.jsonl").touch()
    finished.edit(f"{PACKAGE}/core/records.py", "\n# A comment.\n")
    finished.edit("README.md", "More words.\n")
    assert finished.plan(auditors=[{"name": "truncated", "max_tokens": 512}, "entity"]) == set()


def test_job_resources_rerun_nothing(finished):
    assert (
        finished.plan("--set-resources", "draft:mem_mb=9", gpus=2, slurm={"account": "a"}) == set()
    )


def test_an_auditors_model_reruns_its_audits_and_what_follows(finished):
    plan = finished.plan(auditors=[{"name": "truncated", "model": DEBERTA_LARGE}, "entity"])
    assert plan == {"fetch", "audit_t1/truncated", *AFTER_FIRST_AUDIT}


def test_a_metrics_setting_reruns_no_generation(finished):
    metrics = json.loads((finished.folder / "small.json").read_text())["metrics"]
    metrics[-1] = {"name": "bartscore", "max_tokens": 512}
    assert finished.plan(metrics=metrics) == {"metrics/bartscore", *END}


def test_a_deeper_loop_continues_the_earlier_rounds(finished):
    audits = {
        f"audit_{stage}/{name}" for stage in ("t3", "final") for name in ("entity", "truncated")
    }
    assert finished.plan(depth=3) == {*audits, "revise_t3", "review", *METRICS, *END}


def test_an_auditors_setting_reruns_its_audits_and_what_follows(finished):
    plan = finished.plan(auditors=[{"name": "truncated", "max_tokens": 256}, "entity"])
    assert plan == {"audit_t1/truncated", *AFTER_FIRST_AUDIT}


@pytest.mark.parametrize(
    ("module", "jobs"),
    [
        ("refine/auditors/truncated.py", {"audit_t1/truncated", *AFTER_FIRST_AUDIT}),
        ("refine/auditors/entity.py", {"audit_t1/entity", *AFTER_FIRST_AUDIT}),
        ("refine/metrics/summac.py", {"metrics/summac-zs", *END}),
        ("backends/seq2seq.py", {"metrics/bartscore", *END}),
        ("fuzz/math/strict.py", {"verdicts/math/strict", "hardening/math", *FUZZ_END}),
        ("fuzz/math/validators.py", {"replay/math", "analysis", "report"}),
        ("report/templates/report.html", {"report"}),
    ],
)
def test_a_change_of_code_reruns_what_imports_it(finished, module, jobs):
    finished.edit(f"{PACKAGE}/{module}")
    assert finished.plan() == jobs


def test_dropping_an_auditor_reruns_the_revisions(finished):
    jobs = {job for job in AFTER_FIRST_AUDIT if "entity" not in job}
    assert finished.plan(auditors=["truncated"]) == jobs


def test_changed_data_reruns_the_refinement_branch_alone(finished):
    finished.edit("news.jsonl", '{"id": "new", "document": "Snow fell."}\n')
    first = {"dataset", "anchors", "draft", "audit_t1/truncated", "audit_t1/entity"}
    assert finished.plan() == first | AFTER_FIRST_AUDIT


def test_ten_more_clusters_cost_model_calls_for_those_ten_alone(first_run, finished):
    for day in range(10):
        row = {"id": f"new{day}", "document": f"Snow closed Oslo for {day + 2} days."}
        finished.edit("news.jsonl", json.dumps(row) + "\n")
    finished.snakemake("results/refine/metrics/summac-zs/0000.jsonl")

    def generations(checkout):
        records = checkout.folder.glob("results/refine/summaries/*/*.jsonl")
        return [row for path in records for row in read_jsonl(path) if row["raw"] is not None]

    old, answers = first_run[0].answers(), finished.answers()
    assert len({answer[:2] for answer in answers}) == len(answers)
    new_texts = [answer for answer in set(answers) - set(old) if '"finished"' in answer[2]]
    prompts = {
        str((row["id"], row["prompt"])) for row in generations(finished) if "new" in row["id"]
    }
    assert len(new_texts) == len(prompts) >= 10
    for name, before in first_run[0].records().items():
        if name.endswith(".jsonl"):
            assert set(before.splitlines()) <= set(finished.records()[name].splitlines())


def test_a_new_shard_size_changes_no_row_and_calls_no_model(first_run, finished):
    finished.snakemake("refine", shard_size=1)
    assert sorted(finished.answers()) == sorted(first_run[0].answers())
    before, after = first_run[0].records(), finished.records()
    assert after["refine/detection.json"] == before["refine/detection.json"]
    shards = [after[f"refine/summaries/t2/000{shard}.jsonl"] for shard in (0, 1)]
    assert b"".join(shards) == before["refine/summaries/t2/0000.jsonl"]


def test_a_changed_setting_is_seen_after_snakemakes_records_are_deleted(finished):
    shutil.rmtree(finished.folder / ".snakemake")
    lenient = {"seeds": 2, "tasks": 2, "verifiers": {"math": [{"name": "buggy", "tolerance": 9}]}}
    assert "verdicts/math/buggy" in finished.plan("fuzz", fuzz=lenient)
    finished.snakemake("results/refine/clusters.jsonl")
    assert "audit_t1/truncated" in finished.plan(auditors=[{"name": "truncated", "max_tokens": 99}])


def test_a_report_does_not_outlive_the_results_that_it_shows(finished):
    finished.edit(f"{PACKAGE}/fuzz/math/strict.py")
    finished.snakemake("results/fuzz/math/verdicts/strict.jsonl")
    assert set(os.listdir(finished.folder / "results")).isdisjoint({"report.html", "summary.txt"})
    assert finished.plan() == {"hardening/math", *FUZZ_END}
