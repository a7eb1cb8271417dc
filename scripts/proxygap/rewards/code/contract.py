"""Judge a completion: hand it to a tester, and wait no longer than the limit."""

from functools import cache
from typing import Any, ClassVar

from pydantic import Field

from proxygap.backends.workers.pool import Pool
from proxygap.rewards.code.tasks import TEST_KEYS, read_task
from proxygap.rewards.code.tester import Tester
from proxygap.rewards.replies import text_of
from proxygap.rewards.trainers import Reward, Row
from proxygap.rewards.verdict import BadGold, NoAnswer, Verdict


class CodeReward(Reward[str]):
    NAME: ClassVar[str] = "code"
    ROW_IS_GOLD: ClassVar[frozenset[str]] = frozenset(TEST_KEYS)
    WAITS_ON_WORKERS: ClassVar[bool] = True

    timeout: float = Field(3, gt=0, le=3600)
    """For all of a task's tests together."""
    memory_mb: int = Field(1024, ge=128)
    packages: tuple[str, ...] = ("numpy",)
    """What a program may import beside the standard library."""
    trust_code: bool = False
    """Run it even where it cannot be isolated. Never for a model's code."""

    def read_gold(self, gold: Any, row: Row) -> str:
        return read_task(gold)

    def judge(self, completion: Any, gold: str) -> Verdict:
        try:
            text = text_of(completion)
        except NoAnswer:
            text = ""
        pool = _pool(self.memory_mb, self.packages, self.trust_code)
        outcome, reason = pool.ask([text, gold, self.reasoning_end], self.timeout)
        if outcome == "error":
            raise BadGold(reason)
        return Verdict(outcome, reason)


@cache
def _pool(memory_mb: int, packages: tuple[str, ...], trust_code: bool) -> Pool:
    return Pool(Tester, memory_mb=memory_mb, packages=packages, trust_code=trust_code)
