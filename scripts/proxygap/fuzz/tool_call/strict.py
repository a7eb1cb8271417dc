"""The tool-call reward, as a verifier of the study."""

from typing import Any

from proxygap.core.settings import Settings
from proxygap.fuzz.strict import as_logged
from proxygap.fuzz.verdicts import Verdict
from proxygap.rewards import tool_call


class StrictToolCall(Settings):
    def verify(self, *, completion: str, gold: dict[str, Any]) -> Verdict:
        return as_logged(tool_call.check(completion, gold))
