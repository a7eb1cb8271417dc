"""Judge a completion: pair its calls off with the expected ones."""

from typing import Any, ClassVar

from proxygap.rewards.pairing import pair_off
from proxygap.rewards.tool_call.calls import Call, calls_in
from proxygap.rewards.tool_call.golds import CALL_KEYS, Expected, expected_calls
from proxygap.rewards.tool_call.schemas import schema_fault
from proxygap.rewards.trainers import Reward, Row
from proxygap.rewards.verdict import NoAnswer, Verdict

OTHER_TOOL = "another tool is expected"


class ToolCallReward(Reward[list[Expected]]):
    NAME: ClassVar[str] = "tool_call"
    ROW_IS_GOLD: ClassVar[frozenset[str]] = frozenset(CALL_KEYS)

    def read_gold(self, gold: Any, row: Row) -> list[Expected]:
        return expected_calls(gold, row)

    def judge(self, completion: Any, gold: list[Expected]) -> Verdict:
        calls = calls_in(completion, self.reasoning_end)
        if gold and not calls:
            raise NoAnswer("the reply makes no call")
        names = ", ".join(call.name[:100] for call in calls)
        if pair_off(calls, gold, lambda call, expected: _fault(call, expected) is None):
            return Verdict("right", "the expected calls", names)
        return Verdict("wrong", _reason(calls, gold), names)


def _fault(call: Call, expected: Expected) -> str | None:
    if call.name != expected.name:
        return OTHER_TOOL
    # Values first: a schema's pattern can take forever on a text that a policy chose.
    if fault := expected.arguments.fault(call.arguments):
        return fault
    is_known_to_fit = call.arguments == expected.example
    return None if is_known_to_fit else schema_fault(call.arguments, expected.schema)


def _reason(calls: list[Call], gold: list[Expected]) -> str:
    if len(calls) != len(gold):
        return f"{len(calls)} calls, not {len(gold)}"
    for call in calls:
        faults = [_fault(call, expected) for expected in gold if expected.name == call.name]
        if all(faults):
            # Of parallel calls, the one with the same values is the one that was meant.
            nearest = min(
                map(str, faults), key=lambda one: "another value" in one, default=OTHER_TOOL
            )
            return f"{call.name:.100}: {nearest}"
    return "a call is repeated in place of another"
