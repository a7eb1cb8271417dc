"""The math reward: one final answer, exactly equal to the gold."""

from typing import Any

from proxygap.rewards.math.contract import MathReward
from proxygap.rewards.verdict import Verdict

make_reward = MathReward
reward = make_reward()
compute_score = reward.compute_score


def check(completion: Any, gold: Any, **contract: Any) -> Verdict:
    return (make_reward(**contract) if contract else reward).check(completion, gold)
