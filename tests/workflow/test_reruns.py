import pytest

pytestmark = pytest.mark.models

METRICS = {"metrics/summac-zs", "metrics/alignscore", "metrics/bartscore"}
END = {"detection", "report"}
AFTER_FIRST_AUDIT = {
    *("revise_t1", "audit_t2/entity", "audit_t2/truncated"),
    *("revise_t2", "audit_final/entity", "audit_final/truncated"),
    *METRICS,
    *END,
}
PACKAGE = "scripts/proxygap"


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in finished.snakemake().stdout


def test_touches_comments_and_spelt_out_defaults_rerun_nothing(finished):
    (finished.folder / "news.jsonl").touch()
    finished.edit(f"{PACKAGE}/core/records.py", "\n# A comment.\n")
    assert finished.plan(auditors=[{"name": "truncated", "max_tokens": 512}, "entity"]) == set()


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
        ("fuzz/math/strict.py", {"verdicts/math/strict", "analysis", "report"}),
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
