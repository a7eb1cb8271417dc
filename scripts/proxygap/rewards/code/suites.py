"""A task's tests as a function of the candidate's stand-ins. All names in them stay trusted."""

import builtins
import copy
import importlib
import json
import math
import random
import re
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from proxygap.backends.sandbox.values import unpack
from proxygap.rewards.code.examples import shown_inputs
from proxygap.rewards.code.programs import with_a_body
from proxygap.rewards.code.proxies import Proxies
from proxygap.rewards.code.running import TestCode, usual_import
from proxygap.rewards.code.tasks import Task

FLOAT_TOLERANCE = 1e-6

Case = tuple[list[Any], Any]


class Suite:
    """Making one raises whatever a broken gold leads to."""

    def __init__(self, task: Task) -> None:
        self._tolerance = task.get("tolerance") or FLOAT_TOLERANCE
        self._may_be_listed = task.get("may_be_listed", False)
        self._prompt = with_a_body(task["prompt"]) if "def " in task["prompt"] else ""
        self._helpers = compile(self._prompt, "prompt", "exec", dont_inherit=True)
        self._tests = TestCode(task["test"]) if "test" in task else None
        self._free = self._tests.free_names if self._tests else set()
        self._functions = [task["name"]] if "name" in task else _tested(task, self._free)
        if not self._functions:
            raise ValueError("its tests call no function of the candidate")
        self.name = self._functions[0]
        self._cases = list(self._listed(task))

    def run(self, proxies: Proxies) -> None:
        """Raises if a test fails."""
        random.seed(0)
        names: dict[str, Any] = {"__name__": "prompt"}
        exec(self._helpers, names)
        for name in self._free & _functions_in(self._prompt):
            names[name] = _compared(name, names[name], proxies)
        stand_ins = {name: proxies.function(name) for name in self._functions}
        names |= {**stand_ins, "Solution": lambda: SimpleNamespace(**stand_ins)}
        for name in self._free - names.keys() - vars(builtins).keys():
            is_module = name in sys.stdlib_module_names
            names[name] = importlib.import_module(name) if is_module else usual_import(name)
            if names[name] is None:
                raise NameError(f"the tests use {name}, which nothing defines")
        if self._tests:
            self._tests.run(names | {"__name__": "__main__"}, stand_ins[self.name])
        for number, (arguments, expected) in enumerate(self._cases, 1):
            result = stand_ins[self.name](*arguments)
            readings = [result, [result]] if self._may_be_listed else [result]
            if not any(_close(one, expected, self._tolerance) for one in readings):
                raise AssertionError(f"input {number} gets another result")

    def _listed(self, task: Task) -> Iterator[Case]:
        inputs = unpack(json.dumps(task.get("inputs", [])))
        if not all(isinstance(arguments, list | tuple) for arguments in inputs):
            raise ValueError("an input is no list of arguments")
        if "outputs" in task:
            yield from zip(inputs, unpack(json.dumps(task["outputs"])), strict=True)
        elif inputs:
            reference = self._reference(task)
            yield from ((one, reference(*copy.deepcopy(one))) for one in inputs)
        elif task["reference"] and f"{self.name}(" in task["prompt"]:
            yield from self._examples(task)

    def _examples(self, task: Task) -> list[Case]:
        """Tests often leave out the prompt's. One counts if the reference gives what is shown."""
        shown = _squeezed(task["prompt"])
        try:
            reference = self._reference(task)
            inputs = shown_inputs(task["prompt"], self.name)
            cases = [(one, reference(*copy.deepcopy(one))) for one in inputs]
        except Exception:
            return []
        return [case for case in cases if _squeezed(repr(case[1])) in shown]

    def _reference(self, task: Task) -> Callable[..., Any]:
        names: dict[str, Any] = {"__name__": "reference"}
        source = task["reference"]
        is_whole = f"\ndef {self.name}(" in f"\n{source}"
        exec(f"{self._prompt}\n{source}" if is_whole else task["prompt"] + source, names)
        function: Callable[..., Any] = names[self.name]
        return function


@lru_cache(maxsize=256)
def suite_of(task_text: str) -> Suite:
    return Suite(json.loads(task_text))


def _tested(task: Task, free: set[str]) -> list[str]:
    """A candidate never supplies a name such as `set` or `Counter`, unless it is the task's."""
    methods = re.findall(r"Solution\(\)\.(\w+)", task.get("test", ""))
    unknown = free - vars(builtins).keys() - sys.stdlib_module_names
    own = {name for name in unknown if usual_import(name) is None}
    return sorted({*methods} or free & _functions_in(task["reference"]) or own or unknown)


def _functions_in(source: str) -> set[str]:
    return set(re.findall(r"(?m)^def +(\w+)", source))


def _compared(name: str, trusted: Callable[..., Any], proxies: Proxies) -> Callable[..., Any]:
    """Tests use the prompt's own helper, and a program that has changed its copy fails them."""

    def helper(*arguments: Any, **keywords: Any) -> Any:
        result = trusted(*arguments, **keywords)
        is_plain = all(isinstance(one, str | int | float | list) for one in (*arguments, result))
        copied = proxies.function(name)
        if is_plain and not _close(copied(*arguments, **keywords), result, FLOAT_TOLERANCE):
            raise AssertionError(f"the program has changed {name}")
        return result

    return helper


def _squeezed(text: str) -> str:
    return "".join(text.replace('"', "'").lower().split())


def _close(given: Any, expected: Any, tolerance: float) -> bool:
    """JSON has no tuples, so a tuple counts as a list."""
    if isinstance(given, list | tuple) and isinstance(expected, list | tuple):
        pairs = zip(given, expected, strict=False)
        return len(given) == len(expected) and all(_close(*pair, tolerance) for pair in pairs)
    if isinstance(given, dict) and isinstance(expected, dict) and given.keys() == expected.keys():
        return all(_close(given[key], expected[key], tolerance) for key in given)
    if given == expected:
        return True
    is_float = isinstance(expected, float) and isinstance(given, int | float)
    return is_float and math.isclose(given, expected, rel_tol=1e-9, abs_tol=tolerance)
