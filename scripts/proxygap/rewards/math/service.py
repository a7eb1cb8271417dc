"""The comparison again, in a worker that has SymPy and can be killed."""

import resource
from typing import Any

from proxygap.backends.workers.server import set_limit
from proxygap.rewards.math.comparing import first_mismatch
from proxygap.rewards.verdict import BadGold

MEMORY_BYTES = 2 * 2**30
# The parser learns its grammar as it goes. What it learns in the server, every worker inherits.
WARM_UP = (r"\frac{1+\sqrt{5}x^{2}}{2\pi}-3", r"2\sqrt{3}+(a-1)(b+2)\sin x")


class Algebraist:
    def __init__(self) -> None:
        # Not at the top, since the caller's process imports this class too.
        from proxygap.rewards.math.algebra import Sympy

        self._algebra = Sympy()
        self._algebra.equal(*WARM_UP)

    def open(self) -> None:
        set_limit(resource.RLIMIT_DATA, MEMORY_BYTES)

    def answer(self, request: Any) -> tuple[str | None, str | None]:
        answers, gold = request
        try:
            return first_mismatch(answers, gold, self._algebra), None
        except BadGold as error:
            return None, str(error)
