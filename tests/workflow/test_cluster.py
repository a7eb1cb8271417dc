"""On a real Slurm, in real images. They submit jobs, so they run only when asked to."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import item, read_jsonl

from proxygap.archive.verifying import verify_archive
from proxygap.backends.cache import Cache
from proxygap.core.costs import read_costs
from proxygap.core.hashing import sha256
from proxygap.plan.study import resolve

IMAGES = os.environ.get("PROXYGAP_TEST_IMAGES")

pytestmark = [
    pytest.mark.cluster,
    pytest.mark.models,
    pytest.mark.skipif(
        not (IMAGES and shutil.which("sbatch") and shutil.which("apptainer")),
        reason="needs the Slurm, Apptainer and images that .ci/cluster sets up",
    ),
]
PROFILE = ["--profile", "slurm", "--slurm-init-seconds-before-status-checks", "1"]
QUICK_POLLS = ["--seconds-between-status-checks", "1"]


def test_the_profile_runs_both_branches_in_images_and_reruns_exactly(fresh):
    images = fresh.folder / "containers"
    for image in Path(IMAGES).glob("*.sif"):
        (images / image.name).symlink_to(image)
    config = {
        "depth": 1,
        "metrics": ["summac-zs"],
        "fuzz": {"seeds": 2, "tasks": 2, "verifiers": {"tool_call": [], "code": ["strict"]}},
        "gpus": 1,
        "slurm": {"partition": "cpu", "gpu_partition": "gpu", "gpu_model": "pretend"},
    }
    fresh.snakemake("archive", *PROFILE, *QUICK_POLLS, **config)

    assert verify_archive(fresh.folder / "results/archive.zip").faults == []
    costs = {cost.rule: cost for cost in read_costs(fresh.folder / "results/timings")}
    (light,), (models,) = images.glob("light-*.sif"), images.glob("models-*.sif")
    assert costs["draft"].setup.environment["image_sha256"] == sha256(models)
    assert "snakemake" not in costs["draft"].setup.packages
    assert costs["verdicts"].slurm_job
    assert not costs["fetch"].slurm_job
    job = subprocess.check_output(["scontrol", "show", "job", costs["draft"].slurm_job], text=True)
    assert "Partition=gpu" in job
    assert re.search(r"TresPerJob=\S*gpu:pretend:1", job)

    refine = fresh.folder / "results/refine"
    clusters, drafts, scores = (
        read_jsonl(refine / name)
        for name in ("clusters.jsonl", "summaries/t0/0000.jsonl", "metrics/summac-zs/0000.jsonl")
    )
    items = [
        item(source=cluster["documents"], summary=draft["summary"])
        for cluster, draft in zip(clusters, drafts, strict=True)
    ]
    on_host = resolve({}).metrics["summac-zs"].build().measure(items=items, cache=Cache())
    in_image = [row["score"] for row in scores if row["depth"] == 0]
    assert in_image == pytest.approx([one.score for one in on_host], abs=1e-4)

    assert fresh.plan(*PROFILE, **config) == set()
    after = {"revise_t1", "audit_final/entity", "audit_final/truncated", "metrics/summac-zs"}
    expected = {"audit_t1/truncated", *after, "review", "detection", "report"}
    shorter = [{"name": "truncated", "max_tokens": 256}, "entity"]
    assert fresh.plan(*PROFILE, **config, auditors=shorter) == expected
    fresh.edit("scripts/proxygap/refine/auditors/truncated.py")
    assert fresh.plan(*PROFILE, **config) == expected

    light.unlink()
    light.symlink_to(models.resolve())
    assert "verdicts/math/strict" in fresh.plan(*PROFILE, **config)
