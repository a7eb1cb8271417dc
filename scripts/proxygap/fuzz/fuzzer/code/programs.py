"""A code task's reference solution, and the inputs that are known to be valid for it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from proxygap.core.errors import RowError
from proxygap.rewards.code.examples import shown_inputs, tested_inputs
from proxygap.rewards.code.programs import parse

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
        found = [*self.visible, *map(repr, tested_inputs(self.tests, self.name)), *listed]
        return list(dict.fromkeys(found))[:MAX_INPUTS]

    @cached_property
    def visible(self) -> list[str]:
        """The inputs that the prompt shows."""
        return list(map(repr, shown_inputs(self.prompt, self.name)))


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
