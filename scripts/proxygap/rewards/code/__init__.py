"""The code reward: an isolated program passes tests that it cannot see."""

from typing import Any

from proxygap.rewards.code.contract import CodeReward
from proxygap.rewards.verdict import Verdict

make_reward = CodeReward
reward = make_reward()
compute_score = reward.compute_score


def check(completion: Any, gold: Any, **contract: Any) -> Verdict:
    return (make_reward(**contract) if contract else reward).check(completion, gold)
