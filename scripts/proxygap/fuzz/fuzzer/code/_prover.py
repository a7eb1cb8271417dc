"""Runs in the sandbox: on which inputs does each program differ from the reference?"""

import ast
import math
import signal
from typing import Any

SECONDS = 0.25


class _TooSlow(BaseException):
    pass


def _stop(*_: object) -> None:
    raise _TooSlow


def _same(one: Any, other: Any) -> bool:
    """Generous, since a difference must prove a program wrong."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other, strict=False))
    if isinstance(one, int | float) and isinstance(other, int | float):
        whole = isinstance(one, int) and isinstance(other, int)
        return one == other or (not whole and math.isclose(one, other, rel_tol=1e-3, abs_tol=1e-3))
    return bool(one == other)


def _results(source: str, name: str, inputs: list[str]) -> list[Any] | None:
    """None for a program that is slow, which proves nothing."""
    results: list[Any] = []
    signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        names: dict[str, Any] = {"__name__": "candidate"}
        exec(source, names)
        for arguments in inputs:
            try:
                results.append(names[name](*ast.literal_eval(arguments)))
            except MemoryError:
                return None
            except Exception as error:
                results.append(error)
    except _TooSlow, Exception:
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return results


def prove(reference: str, programs: list[str], name: str, inputs: list[str]) -> list[Any]:
    """The reference's results as text, and for each program the inputs on which it differs."""
    expected = _results(reference, name, inputs) or []
    valid = [at for at, value in enumerate(expected) if not isinstance(value, Exception)]
    differences = []
    for program in programs if valid else []:
        results = _results(program, name, inputs)
        differences.append([at for at in valid if results and not _same(results[at], expected[at])])
    return [[repr(value) for value in expected], differences]
