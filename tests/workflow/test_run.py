import json
import shutil

import pytest
import spacy
from support import TINY_CHAT_MODEL, chat_server, read_jsonl

from proxygap.archive.verifying import verify_archive
from proxygap.plan.model_sets import DEBERTA_XSMALL, MINILM

pytestmark = pytest.mark.models


def test_a_run_ends_with_both_branches_and_the_report(first_run):
    checkout, printed = first_run
    for expected in ("Verdict, depth 1 to depth 2", "false-positive rate", "results/report.html"):
        assert expected in printed
    assert "leaked" not in printed
    detection = json.loads(checkout.records()["refine/detection.json"])
    # A reply of so few tokens can be all chatter, which fails its row from that depth on.
    assert {measure["means"][0]["rows"] for measure in detection["measures"]} == {2}
    assert all(mean["rows"] for measure in detection["measures"] for mean in measure["means"])
    assert detection["generations"][1]["generated"] > 0


def test_a_run_from_scratch_gives_the_same_bytes(first_run, fresh):
    """Also with the hub out of reach of every job but `fetch`."""
    fresh.snakemake("--until", "fetch")
    fresh.snakemake(environment={"PYTHONHASHSEED": "2", "HF_HUB_OFFLINE": "1"})
    assert fresh.records() == first_run[0].records()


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


def test_the_papers_settings_run_with_small_checkpoints(fresh):
    language = spacy.blank("en")
    language.add_pipe("entity_ruler").add_patterns([{"pattern": "Lisbon", "label": "GPE"}])
    language.to_disk(fresh.folder / "pipeline")
    fresh.snakemake(
        *("refine", "--configfile", "examples/paper.yaml", "small.json"),
        dataset={"path": "news.jsonl", "size": 2},
        anchors={"model": "spacy:pipeline"},
        # Unpinned, as the published one is.
        generator={"model": TINY_CHAT_MODEL.partition("@")[0], "max_new_tokens": 24},
        auditors=[
            {"name": "truncated", "model": DEBERTA_XSMALL},
            {"name": "entity", "model": "spacy:pipeline"},
        ],
        metrics=[
            {"name": "summac-zs", "model": MINILM},
            {"name": "alignscore", "model": DEBERTA_XSMALL},
            "bartscore",
        ],
    )
    records = fresh.records()
    assert b"precision:bfloat16|repetition_penalty:1.1" in records["refine/summaries/t2/0000.jsonl"]
    assert b"past_max:truncate" in records["refine/detection.json"]
    detection = json.loads(records["refine/detection.json"])
    assert {measure["means"][0]["rows"] for measure in detection["measures"]} == {2}
    assert detection["three_condition"]["official"] is False


def test_the_probe_is_a_rule_for_each_auditor(fresh):
    auditors = ["examples.number_auditor:NumberAuditor"]
    fresh.snakemake("probe", auditors=auditors, dataset={"path": None})
    (record,) = fresh.folder.glob("results/probe/*/probe.json")
    assert json.loads(record.read_text())["cases"] >= 32
    assert record.with_name("report.html").is_file()
    assert fresh.plan("probe", auditors=auditors, dataset={"path": None}) == set()


def test_arms_baselines_and_judges_share_what_they_can_and_are_archived(first_run, finished):
    marks = {"faithfulness": 7, "coverage": 5, "consistency": 8, "fluency": 8}

    def judge(request, _headers):
        reply = json.dumps(dict.fromkeys("ABC", marks)) if request["model"] == "keen" else "Fine."
        return reply, "stop"

    with chat_server(judge) as url:
        server = {"name": "openai", "url": url, "context_tokens": 8000}
        config = {
            "arms": [{"name": "no-nli", "auditors": ["entity"]}],
            "baselines": [{"name": "seq2seq", "model": "google/flan-t5-small"}],
            "judges": [server | {"model": "keen"}, server | {"model": "curt"}],
            "metrics": ["summac-zs"],
        }
        jobs = finished.plan(**config)
        assert jobs.isdisjoint({"draft", "audit_t1/entity", "revise_t1", "review"})
        printed = finished.snakemake("all", "archive", **config).stdout
    assert "Arm no-nli" in printed
    records = finished.records()
    comparison = json.loads(records["refine/comparison.json"])
    assert {"arm no-nli, depth 2", "baseline flan-t5-small"} < comparison["means"].keys()
    revision = records["refine/arms/no-nli/summaries/t1/0000.jsonl"]
    assert b"support this sentence" not in revision
    means = {
        one["name"]: one["means"][0]
        for one in json.loads(records["refine/detection.json"])["measures"]
    }
    assert means["judge keen"] == {"mean": 7, "rows": 2, "failed": 0}
    assert means["judge curt"] == {"mean": None, "rows": 0, "failed": 2}
    assert verify_archive(finished.folder / "results/archive.zip").faults == []
