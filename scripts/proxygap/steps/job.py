"""The command line that every step shares."""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proxygap.backends.cache import WORKFLOW_CACHE, Cache
from proxygap.backends.checkpoints import Pin
from proxygap.backends.warm_start import hand_over
from proxygap.core.costs import recording_cost
from proxygap.core.errors import exit_on_error
from proxygap.core.plugins import Component
from proxygap.core.process import tune_process
from proxygap.core.records import read_document

LOGS = Path("results/logs")


@dataclass(frozen=True)
class Job:
    params: dict[str, Any]
    inputs: dict[str, list[Path]]
    outputs: list[Path]

    @property
    def cache(self) -> Cache:
        return Cache(WORKFLOW_CACHE).within(self.params["model_code"], self.params["environment"])

    @property
    def component(self) -> Component:
        """With each hub id at the revision that `fetch` brought."""
        part = Component(**self.params["component"])
        pins = [read_document(Pin, path) for path in self.inputs.get("models", [])]
        pinned = {
            setting: f"{pin.name}@{pin.revision}"
            for setting, pin in zip(self.params.get("fetched", []), pins, strict=True)
        }
        return part.model_copy(update={"settings": part.settings | pinned})


def run(step: Callable[[Job], None], *inputs: str) -> None:
    if "models" in inputs:
        hand_over(f"proxygap.steps.{Path(sys.argv[0]).stem}")
    parser = argparse.ArgumentParser()
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--params", type=json.loads, required=True)
    for name in (*inputs, "out"):
        parser.add_argument(f"--{name}", type=Path, nargs="*", default=[])
    given = vars(parser.parse_args())
    job = Job(given["params"], {name: given[name] for name in inputs}, given["out"])
    rule = Path(given["log"].relative_to(LOGS).parts[0]).stem
    tune_process()
    with exit_on_error(), recording_cost(rule, job.outputs[0], job.params["environment"]):
        step(job)
