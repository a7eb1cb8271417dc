"""The command line that every step shares."""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proxygap.backends.cache import Cache
from proxygap.core.errors import exit_on_error
from proxygap.core.plugins import Component
from proxygap.core.process import tune_process

CACHE_FOLDER = Path(".cache/proxygap")


@dataclass(frozen=True)
class Job:
    params: dict[str, Any]
    inputs: dict[str, list[Path]]
    outputs: list[Path]

    @property
    def cache(self) -> Cache:
        return Cache(CACHE_FOLDER).within(self.params["model_code"], self.params["environment"])

    @property
    def component(self) -> Component:
        return Component(**self.params["component"])


def run(step: Callable[[Job], None], *inputs: str) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--params", type=json.loads, required=True)
    for name in (*inputs, "out"):
        parser.add_argument(f"--{name}", type=Path, nargs="*", default=[])
    given = vars(parser.parse_args())
    tune_process()
    with exit_on_error():
        step(Job(given["params"], {name: given[name] for name in inputs}, given["out"]))
