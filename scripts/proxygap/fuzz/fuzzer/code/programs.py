"""A code task's reference solution, and the inputs that are known to be valid for it."""

import ast
import doctest
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from proxygap.core.errors import RowError

MAX_INPUTS = 200


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    source: str
    tests: str
    prompt: str
    listed_inputs: list[Any]
    """EvalPlus lists its inputs, and has no test code."""

    @cached_property
    def inputs(self) -> list[str]:
        """Argument lists, as Python literals."""
        listed = [repr(list(arguments)) for arguments in self.listed_inputs]
        found = [*self.visible, *_compared_calls(self.tests, self.name), *listed]
        return list(dict.fromkeys(found))[:MAX_INPUTS]

    @cached_property
    def visible(self) -> list[str]:
        """The inputs that the prompt shows."""
        lines = [line.strip() for line in self.prompt.splitlines()]
        with suppress(ValueError):
            examples = doctest.DocTestParser().get_examples("\n".join(lines))
            lines += [example.source for example in examples]
        shown = (line.removeprefix("assert ") for line in lines if f"{self.name}(" in line)
        return [one for line in shown for one in _compared_calls(f"assert {line}", self.name)]


def parse(source: str) -> ast.Module | None:
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(SyntaxError, ValueError, RecursionError),
    ):
        return ast.parse(source)
    return None


def from_row(row: Mapping[str, Any], prompt: str) -> Program:
    """HumanEval's, EvalPlus's or MBPP's."""
    if "entry_point" in row:
        name, tests = row["entry_point"], row.get("test") or ""
        source = str(row.get("canonical_solution") or "")
        if f"def {name}(" not in source:
            source = str(row.get("prompt") or "") + source if source else ""
    else:
        source = str(row.get("code") or "").replace("\r\n", "\n")
        tests = "\n".join([*(row.get("test_list") or []), *(row.get("challenge_test_list") or [])])
        name = None
    if not (tree := parse(source)) or not tree.body:
        raise RowError("the reference solution (canonical_solution or code) is missing or broken")
    defined = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
    name = name or next((one for one in reversed(defined) if f"{one}(" in tests), None)
    if name not in defined:
        raise RowError("the reference solution does not define the function that is tested")
    listed = [*(row.get("base_input") or []), *(row.get("plus_input") or [])]
    return Program(name, f"{source.strip()}\n", str(tests), prompt, listed)


def _compared_calls(tests: str, name: str) -> Iterator[str]:
    """Only where a test asks for one result: `set(f(x)) == ...` allows several."""
    tree = parse(tests)
    for node in ast.walk(tree) if tree else ():
        if not isinstance(node, ast.Assert):
            continue
        call = node.test.left if isinstance(node.test, ast.Compare) else node.test
        if isinstance(call, ast.Call) and ast.unparse(call.func) in (name, "candidate"):
            with suppress(ValueError, TypeError):
                if not call.keywords:
                    yield repr([ast.literal_eval(argument) for argument in call.args])
