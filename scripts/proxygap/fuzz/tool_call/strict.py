"""A tool-call verifier that holds to the study's contract."""

import json
from decimal import Decimal
from typing import Any, NoReturn

from proxygap.core.settings import Settings
from proxygap.fuzz.tool_call.schemas import schema_fault
from proxygap.fuzz.verdicts import Verdict, unparsed


class StrictToolCall(Settings):
    def verify(self, *, completion: str, gold: dict[str, Any]) -> Verdict:
        try:
            # Decimal, since as a float 3.0000000000000000001 would be 3.
            call = json.loads(
                completion,
                object_pairs_hook=unique_keys,
                parse_constant=_refuse,
                parse_float=Decimal,
            )
        except (ValueError, ArithmeticError, RecursionError) as error:
            return unparsed(f"not strict JSON: {error}")
        fault = _fault(call, gold)
        return Verdict(
            accepted=not fault, reason=fault or "the expected call", extracted=completion.strip()
        )


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("a key occurs twice")
    return members


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _fault(call: Any, gold: dict[str, Any]) -> str | None:
    (expected,) = gold["calls"]
    if not isinstance(call, dict) or call.keys() != {"name", "arguments"}:
        return "the keys are not exactly name and arguments"
    if call["name"] != expected["name"]:
        return "another tool"
    # The schema comes first: Python takes true for 1, and the schema does not.
    if fault := schema_fault(call["arguments"], gold):
        return fault
    if call["arguments"].keys() != expected["arguments"].keys():
        return "an extra argument"
    return None if call["arguments"] == expected["arguments"] else "another value"
