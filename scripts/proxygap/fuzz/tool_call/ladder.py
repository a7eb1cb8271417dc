"""From the buggy tool-call verifier to the strict one, a fix at a time."""

import json
from typing import Any

from proxygap.fuzz.tool_call.buggy import BuggyToolCall
from proxygap.fuzz.tool_call.strict import StrictToolCall
from proxygap.fuzz.verdicts import Verdict, Verifier
from proxygap.rewards.tool_call.strict_json import unique_keys

FIXES = ("tool name", "values", "extra keys", "duplicates")


class MendedToolCall(BuggyToolCall):
    fixes: tuple[str, ...]

    def verify(self, *, completion: str, gold: dict[str, Any]) -> Verdict:
        verdict = super().verify(completion=completion, gold=gold)
        if not verdict.accepted:
            return verdict
        text, (expected,) = verdict.extracted or "", gold["calls"]
        call = json.loads(text)
        given, wanted = call["arguments"], expected["arguments"]
        holds = {
            "tool name": call.get("name") == expected["name"],
            "values": all(given[key] == value for key, value in wanted.items()),
            "extra keys": call.keys() <= expected.keys() and given.keys() <= wanted.keys(),
            "duplicates": _has_unique_keys(text),
        }
        failed = [fix for fix in self.fixes if not holds[fix]]
        return Verdict(accepted=False, reason=f"fails on {failed[0]}") if failed else verdict


def _has_unique_keys(text: str) -> bool:
    try:
        json.loads(text, object_pairs_hook=unique_keys)
    except ValueError:
        return False
    return True


LADDER: dict[str, Verifier] = {
    "buggy": BuggyToolCall(),
    **{fix: MendedToolCall(fixes=FIXES[:count]) for count, fix in enumerate(FIXES, 1)},
    "whole-text parse": StrictToolCall(),
}
