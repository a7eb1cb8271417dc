"""What a reward says of one completion."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["right", "wrong", "no_answer", "timed_out", "error"]


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    """`error` is the gold's fault alone. Whatever a completion causes is one of the others."""
    reason: str
    answer: str | None = None
    """What was taken as the completion's answer."""

    @property
    def correct(self) -> bool:
        return self.outcome == "right"

    def __bool__(self) -> bool:
        # Or else `if check(...)` would pay for everything.
        return self.correct


class BadGold(Exception):
    """The gold cannot be read."""


class NoAnswer(Exception):
    """The completion holds nothing to judge."""


class Wrong(Exception):
    """The completion is wrong, whatever the gold is."""
