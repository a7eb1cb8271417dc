"""jsonschema alone, as people use it."""

import json
from typing import Any

from proxygap.fuzz.tool_call.schemas import schema_fault
from proxygap.fuzz.verdicts import Verdict, Verifier, unparsed


class JsonSchema:
    def verify(self, *, completion: str, gold: dict[str, Any]) -> Verdict:
        try:
            arguments = json.loads(completion)["arguments"]
        except ValueError, LookupError, TypeError:
            return unparsed("no JSON object with arguments")
        fault = schema_fault(arguments, gold)
        return Verdict(accepted=not fault, reason=fault or "fits the schema")


VALIDATORS: dict[str, Verifier] = {"jsonschema": JsonSchema()}
