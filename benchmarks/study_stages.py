"""Repeat the model jobs of a finished study in one process, each from that study's own inputs.

python study_stages.py plain|products, in the study's folder. `plain` uses the baseline's models.
`products` uses proxygap's, and counts only the time in matrix products.
"""

import importlib
import json
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from matrix_products import ProductTimer
from plain_models import Plain

from proxygap.backends.cache import Cache
from proxygap.backends.warm_start import SCRATCH
from proxygap.core.process import tune_process
from proxygap.plan.workflow import Plan
from proxygap.steps.job import Job

RESULTS = Path("results/refine")
SHARD = "0000.jsonl"
Stage = tuple[str, dict[str, str], dict[str, list[Path]], str]
"""A step, its wildcards, its own inputs, and the folder of its output."""


class PlainJob(Job):
    @property
    def cache(self) -> Cache:
        return Plain(settings=self.component.settings)


class ColdJob(Job):
    @property
    def cache(self) -> Cache:
        return Cache(Path("products/cache"))


def stages(plan: Plan) -> Iterator[Stage]:
    texts = [RESULTS / f"summaries/t{depth}" / SHARD for depth in range(3)]
    yield "anchors", {}, {}, "anchors"
    yield "draft", {}, {}, "summaries/t0"
    for text, stage in zip(texts, ("t1", "t2", "final"), strict=True):
        for name in plan.study.auditors:
            yield "audit", {"auditor": name}, {"summaries": [text]}, f"audits/{stage}/{name}"
        if audits := stage != "final" and sorted(RESULTS.glob(f"audits/{stage}/*/{SHARD}")):
            yield "revise", {}, {"summaries": [text], "audits": audits}, f"summaries/{stage}"
    for name in plan.study.metrics:
        yield "metrics", {"metric": name}, {"summaries": texts}, f"metrics/{name}"
    yield "review", {}, {"summaries": texts}, "reviews"


def main(mode: str) -> None:
    is_plain = mode == "plain"
    if not is_plain:
        tune_process()
    plan = Plan(json.loads(Path("study.json").read_text()), Path(__file__).parents[1], [])
    shared = {"clusters": [RESULTS / "clusters.jsonl"], "anchors": [RESULTS / "anchors" / SHARD]}
    seconds: Counter[str] = Counter()
    for step, names, inputs, output in stages(plan):
        wildcards = SimpleNamespace(shard="0000", **names)
        job = (PlainJob if is_plain else ColdJob)(
            json.loads(plan.model_params(step)(wildcards)),
            {**shared, **inputs, "models": list(map(Path, plan.pins(step)(wildcards)))},
            [Path(mode, output, SHARD)],
        )
        started = time.monotonic()
        with nullcontext() if is_plain else ProductTimer() as timer:
            importlib.import_module(f"proxygap.steps.{step}").main(job)
        seconds[output] = timer.seconds if timer else time.monotonic() - started
    Path(mode, "seconds.json").write_text(json.dumps(seconds))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ[SCRATCH] = scratch
        main(sys.argv[1])
