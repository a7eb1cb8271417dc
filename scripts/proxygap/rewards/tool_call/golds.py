"""The calls that a gold expects, each with its tool's schema."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from proxygap.rewards.tool_call.allowed import Members, exactly, from_lists
from proxygap.rewards.tool_call.calls import as_calls
from proxygap.rewards.tool_call.schemas import schema_fault
from proxygap.rewards.tool_call.strict_json import DECODER, FAULTS, as_text
from proxygap.rewards.verdict import BadGold

CALL_KEYS = ("calls", "tool_calls", "ground_truth")
TOOL_KEYS = ("tools", "function")
MAX_GOLD_CHARACTERS = 1_000_000
CHOICES_TRIED = 256


class Expected(NamedTuple):
    name: str
    arguments: Members
    schema: Any
    example: dict[str, Any]
    """One choice of arguments, which is known to fit the schema."""


def expected_calls(gold: Any, row: Mapping[str, Any]) -> list[Expected]:
    """A gold that lists only calls takes its tools from the row."""
    try:
        if isinstance(gold, Mapping) and not gold.keys().isdisjoint(CALL_KEYS):
            gold = {key: gold[key] for key in (*CALL_KEYS, *TOOL_KEYS) if key in gold}
        tools = None if isinstance(gold, dict) and "tools" in gold else _first(row, TOOL_KEYS)
        given = (gold, "null" if tools is None else tools)
        texts = [one if isinstance(one, str) else as_text(one) for one in given]
        if sum(map(len, texts)) > MAX_GOLD_CHARACTERS:
            raise ValueError(f"it has more than {MAX_GOLD_CHARACTERS:,} characters")
        return _read(*texts)
    except (*FAULTS, TypeError) as error:
        raise BadGold(str(error)) from error


@lru_cache(maxsize=1024)
def _read(gold_text: str, tools_text: str) -> list[Expected]:
    calls, tools = DECODER.decode(gold_text), tools_text
    if isinstance(calls, dict) and not calls.keys().isdisjoint(CALL_KEYS):
        calls, tools = _first(calls, CALL_KEYS), _first(calls, TOOL_KEYS) or tools
    calls, tools = _decoded(calls), _decoded(tools)
    schemas = _schemas(tools)
    if any(None in (one or {}).get("properties", {}).values() for one in (schemas or {}).values()):
        # Arrow gives every row the keys of all rows, and fills the gaps with null.
        calls, schemas = _without_nulls(calls), _without_nulls(schemas)
    return [_expected(one, schemas) for one in (calls if isinstance(calls, list) else [calls])]


def _first(members: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((members[key] for key in keys if members.get(key) is not None), None)


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(one) for key, one in value.items() if one is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _decoded(value: Any) -> Any:
    return DECODER.decode(value) if isinstance(value, str) else value


def _schemas(tools: Any) -> dict[str, Any] | None:
    if tools is None:
        return None
    try:
        described = [tool.get("function", tool) for tool in tools]
        return {one["name"]: one.get("parameters") or one.get("input_schema") for one in described}
    except (AttributeError, KeyError) as error:
        raise ValueError("its tools are no list of {name, parameters}") from error


def _expected(call: Any, schemas: dict[str, Any] | None) -> Expected:
    readings: list[Members]
    if isinstance(call, dict) and len(call) == 1 and call.keys().isdisjoint(("name", "function")):
        ((name, lists),) = call.items()
        if not isinstance(lists, dict) or not all(isinstance(one, list) for one in lists.values()):
            raise ValueError("a call is neither {name, arguments} nor {tool: {argument: [values]}}")
        readings = [from_lists(lists)]
    else:
        ((name, arguments),) = as_calls([call])
        readings = [exactly(arguments)]
        # Where the schema rules out lists as values, they can only be lists of allowed values.
        if all(isinstance(one, list) for one in arguments.values()):
            readings.append(from_lists(arguments))
    if schemas is not None and name not in schemas:
        raise ValueError(f"it calls '{name}', which is not among its tools")
    schema = (schemas or {}).get(name) or {}
    faults = []
    for reading in readings:
        for example in islice(reading.examples(), CHOICES_TRIED):
            faults.append(schema_fault(example, schema))
            if faults[-1] is None:
                return Expected(name, reading, schema, example)
    raise ValueError(f"its call of '{name}' breaks the tool's schema at {faults[0]}")
