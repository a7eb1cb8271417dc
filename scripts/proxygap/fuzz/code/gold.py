"""The gold of a code task, and running a completion on its tests."""

import ast
from collections.abc import Sequence
from typing import Any

from proxygap.backends.sandbox import Returned, Run, run_calls
from proxygap.core.hashing import canonical_json
from proxygap.core.records import Record

# Candidates mostly start up or sleep, so many can share a core.
CANDIDATES_AT_ONCE = 16


class Example(Record):
    arguments: list[Any]
    expected: Any

    def is_met_by(self, result: Returned) -> bool:
        # As JSON, 1, 1.0 and true all differ.
        return canonical_json(result.value) == canonical_json(self.expected)


class CodeGold(Record):
    entry_point: str
    visible: list[Example]
    hidden: list[Example]
    seconds: float

    def run(self, program: str, examples: Sequence[Example], seconds: float) -> Run:
        calls = [example.arguments for example in examples]
        return run_calls(program, function=self.entry_point, calls=calls, seconds=seconds)


def is_python(completion: str) -> bool:
    try:
        ast.parse(completion)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
