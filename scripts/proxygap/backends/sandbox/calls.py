"""Call a function of a program that this project wrote or mutated, and report all that it did.

It is isolated where the machine allows. A model's code goes through `proxygap.rewards.code`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from proxygap.backends.sandbox.candidates import Reply, Sandbox, compiled
from proxygap.backends.workers.pool import Pool


class Returned(NamedTuple):
    """`value` is None unless it is a number, a text or a list of such."""

    text: str | None = None
    value: Any = None


@dataclass(frozen=True)
class Run:
    results: list[Returned] | None
    """None if the process ended, or was stopped, before it had answered every call."""
    timed_out: bool = False
    stdout: str = ""


class Caller(Sandbox):
    def answer(self, request: Any) -> Any:
        source, function, calls = request
        if not (program := compiled(source)):
            return None, ""
        with self.running(program) as candidate:
            replies = [candidate.call(function, arguments, {}) for arguments in calls]
            answered = all(reply.kind not in ("failed", "ended") for reply in replies)
            return list(map(_returned, replies)) if answered else None, candidate.output()


_POOL = Pool(Caller, memory_mb=512, packages=[], trust_code=True)


def run_calls(program: str, *, function: str, calls: Sequence[list[Any]], seconds: float) -> Run:
    try:
        results, stdout = _POOL.ask([program, function, calls], seconds)
    except TimeoutError:
        return Run(None, timed_out=True)
    return Run(results and [Returned(*result) for result in results], stdout=stdout)


def _returned(reply: Reply) -> Returned:
    if reply.kind == "returned":
        return Returned(str(reply.value), reply.value if _is_json(reply.value) else None)
    return Returned(reply.text if reply.kind == "opaque" else None)


def _is_json(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_json, value))
    return isinstance(value, int | float | str | None)
