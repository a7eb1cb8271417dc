"""Check arguments against the schema of the tool that a gold calls."""

from typing import Any

from proxygap.rewards.tool_call import schemas


def schema_fault(arguments: Any, gold: dict[str, Any]) -> str | None:
    (call,) = gold["calls"]
    (schema,) = (tool["parameters"] for tool in gold["tools"] if tool["name"] == call["name"])
    return schemas.schema_fault(arguments, schema)
