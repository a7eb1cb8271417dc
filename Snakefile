import shlex
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "scripts"))

from proxygap.plan.workflow import Plan, use_this_python


configfile: "config.yaml" if Path("config.yaml").exists() else ROOT / "config.yaml"


plan = Plan(config, ROOT)

# Environments hold dependencies only, so each job takes the package from the checkout.
use_this_python()
shell.prefix(f"set -euo pipefail; export PYTHONPATH={shlex.quote(sys.path[0])}; ")


wildcard_constraints:
    shard=r"\d+",
    auditor=r"[\w-]+",
    metric=r"[\w-]+",
    verifier=r"[\w-]+",
    domain=r"\w+",


include: "rules/refine.smk"
include: "rules/fuzz.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        "results/summary.txt",


rule refine:
    input:
        "results/refine/summary.txt",


rule fuzz:
    input:
        "results/fuzz/summary.txt",


onsuccess:
    for path in sorted({path for job in workflow.dag.targetjobs for path in job.input}):
        if path.endswith("summary.txt"):
            print(Path(path).read_text(encoding="utf-8"))
