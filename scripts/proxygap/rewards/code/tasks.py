"""A code task's tests, from the row of a data set."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any, TypedDict

from proxygap.backends.sandbox.values import NotPlain, packed
from proxygap.rewards.verdict import BadGold

TEST_KEYS = ("test", "test_list", "base_input", "inputs", "input_output", "test_cases")


class Task(TypedDict, total=False):
    """It has `test`, `inputs` alone, or `inputs` and `outputs`. Without a name it is a script."""

    name: str
    prompt: str
    reference: str
    test: str
    inputs: list[Any]
    outputs: list[Any]
    tolerance: float
    may_be_listed: bool
    """APPS puts some of its outputs into a list of one."""


def read_task(gold: Any) -> str:
    """As JSON, for the worker."""
    try:
        row = _decoded(gold)
        if not isinstance(row, Mapping):
            raise ValueError("it is no task's row")
        row = {key: _listed(value) for key, value in row.items() if not _is_missing(value)}
        return json.dumps(_described(row) | _tests(row))
    except (ValueError, TypeError, KeyError, RecursionError, NotPlain) as error:
        raise BadGold(f"{error!r:.200}" if isinstance(error, KeyError) else str(error)) from error


def _described(row: Mapping[str, Any]) -> Task:
    prompt = row.get("prompt", "")
    task: Task = {
        "prompt": prompt if isinstance(prompt, str) else _code_in_chat(prompt),
        "reference": str(row.get("canonical_solution") or row.get("code") or ""),
    }
    if name := row.get("entry_point") or row.get("fn_name"):
        task["name"] = str(name).removeprefix("Solution().")
    return task


def _code_in_chat(messages: Any) -> str:
    text = str(messages[-1]["content"])
    fenced = re.search(r"```(?:python)?\n(.*)```", text, re.DOTALL)
    return fenced[1] if fenced else text


def _tests(row: Mapping[str, Any]) -> Task:
    if "input_output" in row:
        nested = _decoded(row["input_output"])
        name = nested.get("fn_name")
        named: Task = {"name": name, "may_be_listed": True} if name else {}
        return _tests(nested) | named
    if "base_input" in row and "canonical_solution" in row and "entry_point" in row:
        inputs = [*_decoded(row["base_input"]), *_decoded(row.get("plus_input", []))]
        return {"inputs": packed(_some(inputs)), "tolerance": float(row.get("atol", 0))}
    if "test_list" in row:
        setup = [*_decoded(row.get("test_imports", [])), row.get("test_setup_code", "")]
        tests = [*_some(_decoded(row["test_list"])), *_decoded(row.get("challenge_test_list", []))]
        return {"test": "\n".join([*setup, *tests])}
    if isinstance(row.get("test"), str):
        return {"test": row["test"]}
    if "test_cases" in row:
        cases = _decoded(row["test_cases"])
        row = {f"{key}s": [case[key] for case in cases] for key in ("input", "output")}
    if "inputs" not in row or "outputs" not in row:
        raise ValueError(f"it has no tests under {', '.join(TEST_KEYS)}")
    if len(_some(row["inputs"])) != len(_some(row["outputs"])):
        raise ValueError("it has not as many outputs as inputs")
    return {"inputs": packed(row["inputs"]), "outputs": packed(row["outputs"])}


def _some(tests: Any) -> list[Any]:
    if not isinstance(tests, list | tuple) or not tests:
        raise ValueError("its tests are no list, or an empty one")
    return list(tests)


def _decoded(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))
