import hashlib
import re
import shutil
import tomllib
from http.server import BaseHTTPRequestHandler

import pytest
import yaml
from support import ROOT, read_jsonl, serving

from proxygap.core.errors import InputError
from proxygap.plan.environments import LOCKS
from proxygap.plan.resources import model_resources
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
    assert study.anchors.settings["model"] == "spacy:en_core_web_trf"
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


@pytest.mark.parametrize(
    ("name", "extras"), [("light", []), ("models", ["models", "spacy"]), ("vllm", ["vllm"])]
)
def test_environments_and_images_follow_the_project_and_its_lock(name, extras):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    optional = [one for extra in extras for one in project["optional-dependencies"][extra]]
    needed = {re.match(r"[\w-]+", one)[0] for one in project["dependencies"] + optional}
    text = (ROOT / "envs" / f"{name}.yaml").read_text()
    constraint, *packages = yaml.safe_load(text)["dependencies"][-1]["pip"]
    # No job imports these two.
    assert set(packages) == needed - {"snakemake", "typer"}

    lock = ROOT / LOCKS[name]
    assert constraint.endswith(f"/{lock.name}")
    assert f"# lock: {hashlib.sha256(lock.read_bytes()).hexdigest()[:16]}\n" in text
    assert set(packages) <= set(re.findall(r"^([\w-]+)==", lock.read_text(), re.MULTILINE))
    assert "://" not in lock.read_text()
    definition = (ROOT / "containers" / f"{name}.def").read_text()
    assert f" {lock.name} " in definition
    assert f" envs/{name}.yaml " in definition


def resources_of(printed, log):
    line = re.search(rf"log: results/logs/{log}.*?resources: (.*?)$", printed, re.S | re.M)[1]
    return dict(pair.split("=") for pair in line.split(", "))


def test_a_sites_settings_reach_the_jobs_that_need_them(fresh):
    site = {"account": 123, "partition": "small", "gpu_partition": "big", "gpu_model": "a100"}
    printed = fresh.snakemake("--dry-run", slurm=site, gpus=4, generator={"name": "vllm"}).stdout
    draft, audit, verdicts = (resources_of(printed, log) for log in ("draft", "audit", "verdicts"))
    assert (draft["gpu"], draft["gpu_model"], draft["slurm_partition"]) == ("4", "a100", "big")
    assert audit["gpu"] == "1"
    assert (verdicts["slurm_account"], verdicts["slurm_partition"]) == ("123", "small")
    assert "gpu_model" not in verdicts


def test_memory_and_time_follow_the_model_the_shard_and_the_attempt():
    def needs(attempt=1, **config):
        resources = model_resources(resolve({"gpus": 0, **config}), "draft")
        return [resources[name](None, attempt) for name in ("mem_mb", "runtime")]

    for larger in (needs(attempt=2), needs(shard_size=500), needs(models="paper")):
        assert all(more > less for more, less in zip(larger, needs(), strict=True))


class RefusingHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        gated = "/gated/" in self.path
        self.send_response(401 if gated else 404)
        self.send_header("X-Error-Code", "GatedRepo" if gated else "RepoNotFound")
        self.end_headers()


def test_all_missing_models_are_reported_before_any_job(fresh, tmp_path):
    with serving(RefusingHub) as url:
        done = fresh.snakemake(
            check=False,
            environment={"HF_ENDPOINT": url, "HF_HOME": str(tmp_path / "hub"), "HF_TOKEN": ""},
            anchors={"model": "spacy:xx_absent"},
            generator={"model": "someone/gated"},
            metrics=[{"name": "bartscore", "model": "someone/absent"}],
        )
    assert done.returncode == 2
    assert "python -m spacy download xx_absent" in done.stdout
    assert "'someone/gated' is gated: accept its terms" in done.stdout
    assert "'someone/absent' is no folder, and the hub did not provide it" in done.stdout
    assert not (fresh.folder / "results").exists()


def test_images_without_apptainer_are_reported_with_the_remedy(fresh):
    (folder := fresh.folder / "bin").mkdir()
    for name in ("bash", "which"):
        (folder / name).symlink_to(shutil.which(name))
    only_bash = {"PATH": str(folder)}
    done = fresh.snakemake("fuzz", "--sdm", "apptainer", check=False, environment=only_bash)
    assert done.returncode == 2
    assert "`apptainer` is not on PATH" in done.stdout


def test_a_users_reward_goes_through_the_study_and_reruns_with_its_code(without_models):
    reward = {"name": "reward", "address": "examples/gsm8k_reward.py:compute_score"}
    fuzz = {"seeds": 2, "verifiers": {"math": ["strict", reward], "tool_call": [], "code": []}}
    printed = without_models.snakemake("fuzz", fuzz=fuzz).stdout
    assert "math, reward" in printed
    assert "retracted (wrong)" in (without_models.folder / "results/fuzz/report.html").read_text()
    without_models.edit("examples/gsm8k_reward.py")
    after = {"analysis", "optimisation", "search", "report_fuzz"}
    assert without_models.plan("fuzz", fuzz=fuzz) == {"verdicts/math/reward", *after}
