import re

import pytest
import yaml
from support import ROOT, read_jsonl

from proxygap.core.errors import InputError
from proxygap.plan.study import resolve


@pytest.fixture
def without_models(fresh):
    """The checkout comes first on every path, so these stand in front of the real libraries."""
    for name in ("torch", "transformers", "spacy"):
        (fresh.folder / "scripts" / f"{name}.py").write_text("raise SystemExit('no models here')")
    return fresh


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"dept": 2}, "unknown key 'dept'; did you mean 'depth'?"),
        ({"dataset": {"sead": 1}}, "dataset: unknown key 'sead'; did you mean 'seed'?"),
        ({"generator": {"max_tokens": 9}}, "did you mean 'max_new_tokens'?"),
        ({"auditors": ["truncate"]}, "did you mean 'truncated'?"),
        ({"auditors": [{"name": "entity", "modle": "x"}]}, "did you mean 'model'?"),
        ({"auditors": ["entity", "entity"]}, "listed twice"),
        ({"auditors": ["absent:Auditor"]}, "cannot load 'absent:Auditor'"),
        ({"models": "Paper"}, "did you mean 'paper'?"),
        ({"depth": 0}, "depth: Input should be greater than or equal to 1, not 0"),
        (
            {"metrics": [{"name": name, "model": "a/b"} for name in ("summac-zs", "alignscore")]},
            "they need different checkpoints",
        ),
    ],
)
def test_a_bad_config_says_what_to_fix(config, message):
    with pytest.raises(InputError, match=re.escape(message)):
        resolve(config)


def test_config_yaml_spells_out_the_defaults():
    assert resolve(yaml.safe_load((ROOT / "config.yaml").read_text())) == resolve({})


def test_the_paper_set_names_the_published_models():
    study = resolve({"models": "paper"})
    assert study.anchors.model == "spacy:en_core_web_trf"
    assert study.generator.settings["model"] == "meta-llama/Llama-3.1-8B-Instruct"
    assert study.generator.settings["max_new_tokens"] == 1024
    assert "nli-deberta-v3-large" in study.auditors["truncated"].settings["model"]
    assert [part.build().substitute for part in study.metrics.values()] == [None] * 4


def test_bad_config_and_bad_data_stop_a_run_before_any_job(fresh):
    misspelt = fresh.snakemake(check=False, dept=3)
    assert misspelt.returncode
    assert "did you mean 'depth'?" in misspelt.stdout

    fresh.edit("news.jsonl", '{"id": "x", "document": ""}\n{"id": "y"\n')
    damaged = fresh.snakemake(check=False)
    assert damaged.returncode
    assert "news.jsonl, line 3: the source is empty" in damaged.stdout
    assert "Traceback" not in misspelt.stdout + damaged.stdout
    assert not (fresh.folder / "results").exists()


def test_planning_needs_no_model_and_every_job_declares_its_resources(without_models):
    printed = without_models.snakemake("--dry-run", depth=3).stdout
    assert "rule revise_t3:" in printed
    resources = re.findall(r"^ +log: .*?^ +resources: (.*?)$", printed, re.MULTILINE | re.DOTALL)
    assert len(resources) > 30
    assert all(f"{name}=" in line for line in resources for name in ("mem_mb", "runtime", "gpu"))


def test_the_fuzz_target_needs_no_model_or_news_and_takes_a_users_parts(without_models):
    (without_models.folder / "mine.py").write_text(
        "from proxygap.fuzz.cases import Mutator\n"
        "from proxygap.fuzz.verdicts import Verdict\n"
        "MUTATORS = [Mutator('shrug', 'wrong', lambda task, rng: 'Who knows?')]\n"
        "class Generous:\n"
        "    def verify(self, *, completion, gold):\n"
        "        return Verdict(accepted=True)\n"
    )
    fuzz = {
        "cases_per_task": 99,
        "mutators": {"math": ["mine:MUTATORS"]},
        "verifiers": {"math": ["strict", "mine:Generous"], "code": []},
    }
    printed = without_models.snakemake("fuzz", dataset={"path": "absent.csv"}, fuzz=fuzz).stdout
    assert re.search(r"mine-Generous +1\.000", printed)
    assert "results/fuzz/report.html" in printed
    log = read_jsonl(without_models.folder / "results/fuzz/math/verdicts/strict.jsonl")
    assert {row["outcome"] for row in log if row["mutator"] == "shrug"} == {"reject"}


def test_environments_pin_what_the_lock_pins():
    lock = (ROOT / "requirements.lock").read_text()
    assert "://" not in lock
    for path in (ROOT / "envs").iterdir():
        pins = yaml.safe_load(path.read_text())["dependencies"][-1]["pip"]
        assert set(pins) <= set(lock.split())
