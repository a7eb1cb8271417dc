"""The tool-call reward: the expected calls, as strict JSON, in any order."""

from typing import Any

from proxygap.rewards.tool_call.contract import ToolCallReward
from proxygap.rewards.verdict import Verdict

make_reward = ToolCallReward
reward = make_reward()
compute_score = reward.compute_score


def check(completion: Any, gold: Any, **contract: Any) -> Verdict:
    return (make_reward(**contract) if contract else reward).check(completion, gold)
