"""The gold of a code task, and running a completion on its tests."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from proxygap.backends.sandbox.calls import Returned, Run, run_calls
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
        calls = json.dumps([example.arguments for example in examples])
        return _run(program, self.entry_point, calls, seconds)


@lru_cache(maxsize=10_000)
def _run(program: str, function: str, calls: str, seconds: float) -> Run:
    """Remembered, since the steps of the hardening ladder share runs."""
    return run_calls(program, function=function, calls=json.loads(calls), seconds=seconds)
