import shlex
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
# A checkout runs its own code. In an installed copy there is no such folder.
sys.path.insert(0, str(ROOT / "scripts"))

from proxygap.core.errors import exit_on_error
from proxygap.core.process import tune_process
from proxygap.plan.environments import import_folder, require_extras
from proxygap.plan.preflight import prepare, records_marker
from proxygap.plan.resources import model_resources, plain_resources
from proxygap.plan.slurm import choose_status_command
from proxygap.plan.workflow import PINS, Plan

tune_process()


configfile: "config.yaml" if Path("config.yaml").exists() else ROOT / "config.yaml"


plan = Plan(config, ROOT, workflow.deployment_settings.deployment_method)

# Environments hold dependencies only, so each job takes the package from where it lies.
shell.prefix(f"set -euo pipefail; export PYTHONPATH={shlex.quote(str(import_folder()))}; ")


wildcard_constraints:
    shard=r"\d+",
    system=r"(?:(?:arms|baselines)/[\w-]+/)?",
    arm=r"[\w-]+",
    baseline=r"[\w-]+",
    judge=r"[\w-]+",
    auditor=r"[\w-]+",
    metric=r"[\w-]+",
    verifier=r"[\w-]+",
    domain=r"\w+",
    model=r"[\w-]+",


include: "rules/common.smk"
include: "rules/refine.smk"
include: "rules/judge.smk"
include: "rules/probe.smk"
include: "rules/fuzz.smk"
include: "rules/report.smk"
include: "rules/archive.smk"


# They take seconds, or need the network.
localrules:
    fetch,
    dataset,
    detection,
    arm_detection,
    comparison,
    tasks,
    cases,
    analysis,
    optimisation,
    search,
    report,
    report_refine,
    report_fuzz,
    archive,


rule all:
    default_target: True
    input:
        "results/summary.txt",
        "results/figures/all",


rule refine:
    input:
        "results/refine/summary.txt",
        "results/figures/refine",


rule fuzz:
    input:
        "results/fuzz/summary.txt",
        "results/figures/fuzz",


rule probe:
    input:
        expand(rules.probe_auditor.output, auditor=list(plan.study.auditors)),


onstart:
    choose_status_command(workflow.executor_settings)
    jobs = list(workflow.dag.needrun_jobs())
    with exit_on_error():
        require_extras(plan.environments, {str(job.rule.conda_env) for job in jobs})
    prepare(plan, jobs)


onsuccess:
    for path in sorted({path for job in workflow.dag.targetjobs for path in job.input}):
        if path.endswith("summary.txt"):
            print(Path(path).read_text(encoding="utf-8"))
