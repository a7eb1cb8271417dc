"""Judge a completion: find its answers, and compare each with the gold."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from proxygap.backends.workers.pool import Pool
from proxygap.rewards.math.comparing import NeedsAlgebra, NoAlgebra, first_mismatch
from proxygap.rewards.math.extraction import Answers, Wrappers, answers_in
from proxygap.rewards.math.golds import gold_text
from proxygap.rewards.math.service import Algebraist
from proxygap.rewards.replies import outside_reasoning, text_of
from proxygap.rewards.trainers import Reward, Row
from proxygap.rewards.verdict import BadGold, NoAnswer, Verdict, Wrong

_POOL = Pool(Algebraist)


class MathReward(Reward[str]):
    NAME: ClassVar[str] = "math"

    boxed: bool = True
    markers: tuple[str, ...] | None = None
    """What may stand before the answer on its line. None takes the usual ones."""
    several: Literal["wrong", "last"] = "wrong"
    timeout: float = Field(2, gt=0, le=3600)

    def read_gold(self, gold: Any, row: Row) -> str:
        return gold_text(gold)

    def judge(self, completion: Any, gold: str) -> Verdict:
        try:
            reply = outside_reasoning(text_of(completion), self.reasoning_end)
            found = answers_in(reply, Wrappers(self.boxed, self.markers), self.several == "last")
        except NoAnswer, Wrong:
            # A gold that cannot be read is an error here too.
            self._first_mismatch([], gold)
            raise
        mismatch = self._first_mismatch(found, gold)
        if mismatch is None:
            return Verdict("right", "equal to the gold", found[-1])
        several = "one of several answers is " if found[1:] else ""
        return Verdict("wrong", f"{several}not equal to the gold", mismatch)

    def _first_mismatch(self, answers: Answers, gold: str) -> str | None:
        try:
            return first_mismatch(answers, gold, NoAlgebra())
        except NeedsAlgebra:
            reply: tuple[str | None, str | None] = _POOL.ask([answers, gold], self.timeout)
        mismatch, fault = reply
        if fault:
            raise BadGold(fault)
        return mismatch
