"""Check arguments against the schema of the tool that a gold calls."""

from typing import Any

from jsonschema import Draft202012Validator


def schema_fault(arguments: Any, gold: dict[str, Any]) -> str | None:
    (call,) = gold["calls"]
    (schema,) = (tool["parameters"] for tool in gold["tools"] if tool["name"] == call["name"])
    return min(
        (error.message for error in Draft202012Validator(schema).iter_errors(arguments)),
        default=None,
    )
