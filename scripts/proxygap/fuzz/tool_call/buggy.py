"""A tool-call verifier with the study's four bugs."""

import json
import re
from typing import Any

from proxygap.core.settings import Settings
from proxygap.fuzz.tool_call.schemas import schema_fault
from proxygap.fuzz.verdicts import Verdict, unparsed


class BuggyToolCall(Settings):
    """Lifts JSON out of prose, lets a repeated key win, and checks the schema and no more."""

    def verify(self, *, completion: str, gold: dict[str, Any]) -> Verdict:
        if not (found := re.search(r"\{.*\}", completion, re.DOTALL)):
            return unparsed("no braces")
        try:
            call = json.loads(found[0])
        except ValueError:
            return unparsed("no JSON between the braces")
        fault = schema_fault(call.get("arguments"), gold)
        return Verdict(accepted=not fault, reason=fault or "fits the schema", extracted=found[0])
