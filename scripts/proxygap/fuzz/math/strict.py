"""The math reward, under the study's contract: its one marker, and no box."""

from proxygap.core.settings import Settings
from proxygap.fuzz.strict import as_logged
from proxygap.fuzz.verdicts import Verdict
from proxygap.rewards import math

MARKER = "Final answer:"
_REWARD = math.make_reward(boxed=False, markers=(MARKER,))


class StrictMath(Settings):
    def verify(self, *, completion: str, gold: str) -> Verdict:
        return as_logged(_REWARD.check(completion, gold))
