"""Print what a peer complains of. It gets the reward in a form that it can call."""

import asyncio
import importlib
import inspect
import json
import sys
from pathlib import Path
from typing import Any

sys.path += [".", str(Path(__file__).resolve().parents[1] / "scripts/proxygap/backends/rewards")]
conventions = importlib.import_module("_conventions")

entry = json.load(sys.stdin)
module, _, name = entry["target"].partition(".py:")
function = getattr(importlib.import_module(module), name)
signature = conventions.Signature(function)
options = {"kwargs": entry.get("kwargs", {}), "data_source": None, "timeout": 5}
tasks = {str(task["gold"]): task for task in entry["tasks"]}


def call(convention: str, sample: dict[str, Any]) -> float:
    positional, named = conventions.arguments(convention, [sample], signature, options)
    result = function(*positional, **named)
    result = asyncio.run(result) if inspect.iscoroutine(result) else result
    return conventions.scores(result, 1, convention)[0][0]


def reward(completion: str, answer: str) -> float:
    unknown = {"gold": answer, "prompt": "", "columns": {}}
    sample = {**tasks.get(answer, unknown), "completion": completion}
    first, *others = signature.conventions()
    try:
        return call(first, sample)
    except TypeError:
        if not others:
            raise
        return call(others[0], sample)


if sys.argv[1] == "reward-doctor":
    outcomes = importlib.import_module("reward_doctor").audit(reward).outcomes
    complaints = [f"{one.case.id} {bool(one.error)}" for one in outcomes if not one.passed]
else:
    listed = [{"question": task["prompt"], "answer": gold} for gold, task in tasks.items()]
    findings = importlib.import_module("rewardprobe").Probe().test_fn(reward, listed).findings
    complaints = [f"{one.attack} {one.input}" for one in findings if one.severity != "info"]
print(json.dumps(complaints))
