"""What is checked and prepared once the jobs are known, and before the first is queued."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from proxygap.backends.checkpoints import require_available
from proxygap.backends.ner import require_pipeline
from proxygap.backends.warm_start import start_server
from proxygap.core.errors import InputError, exit_on_error
from proxygap.core.hardware import gpus
from proxygap.core.plugins import Component
from proxygap.plan.downloads import hub_downloads
from proxygap.plan.fingerprint import save_notes
from proxygap.plan.precision import remember_precision
from proxygap.plan.workflow import Plan

MODEL_STEPS = (
    "anchors",
    "draft",
    "audit",
    "revise",
    "metrics",
    "review",
    "ratings",
    "baseline",
    "probe",
)
_PANELS = ("hardening.jsonl", "replay.jsonl")
# Each conclusion, and the files of its branch that it does not follow from.
CONCLUSIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "refine": {"detection.json": ("comparison.json",), "comparison.json": ("detection.json",)},
    "fuzz": {
        "analysis.json": ("optimisation.json", "search.json"),
        "optimisation.json": ("analysis.json", "search.json", *_PANELS),
        "search.json": ("analysis.json", "optimisation.json", *_PANELS),
    },
}
PAGES = ("report.html", "summary.txt")


def prepare(plan: Plan, jobs: Sequence[Any]) -> None:
    with exit_on_error():
        parts = _model_parts(plan, jobs)
        _require_models(parts)
        images = {job.container_img_url for job in jobs if job.needs_singularity}
        for environment in plan.environments:
            if environment.image in images:
                environment.build_missing_image()
        _remove_outdated_conclusions(jobs)
        save_notes()
        if parts:
            remember_precision()
            # CUDA fails in a fork of a process that has touched it, which an import may do.
            if plan.deployment == "host" and jobs[0].dag.workflow.local_exec and not gpus():
                start_server()


def records_marker() -> str:
    """An input of the first jobs, which is newer than they are if Snakemake's records were lost.

    Without those records Snakemake cannot see a changed param, and keeps stale results.
    """
    marker = Path(".snakemake/metadata/proxygap-marker")
    if not marker.exists():
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    return str(marker)


def _model_parts(plan: Plan, jobs: Sequence[Any]) -> list[Component]:
    # A target, such as `probe`, has no output and runs nothing.
    steps = ((job.name.partition("_")[0], job.wildcards) for job in jobs if job.output)
    parts = (plan.study.part(step, wildcards) for step, wildcards in steps if step in MODEL_STEPS)
    return list({id(part): part for part in parts}.values())


def _require_models(parts: Sequence[Component]) -> None:
    checks: dict[object, Callable[[], None]] = {}
    for part in parts:
        model = str(part.settings.get("model"))
        checks[model] = partial(require_pipeline, model)
        checks |= {one: partial(require_available, one) for one in hub_downloads(part).values()}
    faults = []
    for check in checks.values():
        try:
            check()
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n  ".join(["no job was started, since", *faults]))


def _remove_outdated_conclusions(jobs: Sequence[Any]) -> None:
    """They would outlive a run that fails, or that has another target, and look current."""
    outputs = [Path(path) for job in jobs for path in job.output]
    for branch, conclusions in CONCLUSIONS.items():
        folder = Path("results", branch)
        changed = {path.name for path in outputs if path.is_relative_to(folder)} - {*PAGES}
        stale = [place / name for place in (folder, folder.parent) for name in PAGES if changed]
        stale += [folder / name for name, unread in conclusions.items() if changed - {*unread}]
        for path in stale:
            path.unlink(missing_ok=True)
        for scope in (branch, "all") if changed else ():
            shutil.rmtree(Path("results/figures", scope), ignore_errors=True)
