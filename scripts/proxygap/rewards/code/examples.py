"""The inputs on which a text calls a function."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from proxygap.rewards.code.programs import parse


def tested_inputs(tests: str, name: str) -> Iterator[list[Any]]:
    """Only where a test asks for one result: `set(f(x)) == ...` allows several."""
    tree = parse(tests)
    for node in ast.walk(tree) if tree else ():
        if not isinstance(node, ast.Assert):
            continue
        call = node.test.left if isinstance(node.test, ast.Compare) else node.test
        if isinstance(call, ast.Call) and ast.unparse(call.func) in (name, "candidate"):
            with suppress(ValueError, TypeError):
                if not call.keywords:
                    yield [ast.literal_eval(argument) for argument in call.args]


def shown_inputs(prompt: str, name: str) -> Iterator[list[Any]]:
    for line in prompt.splitlines():
        if f"{name}(" in line:
            call = line.strip().removeprefix(">>> ").removeprefix("assert ")
            yield from tested_inputs(f"assert {call}", name)
