"""The calls that a task expects, and the ways of writing calls down."""

import json
from dataclasses import dataclass
from typing import Any

from proxygap.core.cells import nested_cell
from proxygap.core.errors import RowError
from proxygap.core.limits import as_plain_data
from proxygap.fuzz.fuzzer.formats import Format

Call = dict[str, Any]


@dataclass(frozen=True)
class Expected:
    name: str
    allowed: dict[str, list[Any]]
    """For each argument its allowed values, the usual one first."""
    optional: frozenset[str]
    schema: dict[str, Any]

    @property
    def call(self) -> Call:
        arguments = {key: values[0] for key, values in self.allowed.items() if values}
        return {"name": self.name, "arguments": arguments}


class Pairs(dict[str, Any]):
    """Written as an object in which a key may repeat."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs

    def items(self) -> Any:
        return self.pairs


def from_calls(gold: Any, tools: Any) -> list[Expected]:
    """`gold` is {tools, calls}, one call or a list of calls, in the plain or OpenAI's form."""
    if isinstance(gold, dict) and gold.keys() & {"calls", "tool_calls"}:
        tools, gold = gold.get("tools", tools), gold.get("calls", gold.get("tool_calls"))
    expected = []
    for listed in gold if isinstance(gold, list) else [gold]:
        call = listed.get("function", listed) if isinstance(listed, dict) else None
        if not isinstance(call, dict) or not isinstance(call.get("name"), str):
            raise RowError("the gold has a call without a name")
        arguments = parsed(call.get("arguments", call.get("parameters", {})))
        if not isinstance(arguments, dict):
            raise RowError(f"the arguments of {call['name']} are no JSON object")
        allowed = {key: [value] for key, value in arguments.items()}
        expected.append(Expected(call["name"], allowed, frozenset(), _schema(tools, call["name"])))
    return _some(expected)


def from_bfcl(answers: Any, tools: Any) -> list[Expected]:
    try:
        return _some(
            [
                Expected(
                    name,
                    {key: _options(values) for key, values in arguments.items()},
                    frozenset(key for key, values in arguments.items() if "" in values),
                    _schema(tools, name),
                )
                for answer in answers
                for name, arguments in answer.items()
            ]
        )
    except (AttributeError, TypeError) as error:
        raise RowError("the answer is no list of {tool: {argument: [allowed values]}}") from error


def parsed(value: Any) -> Any:
    try:
        return as_plain_data(json.loads(value)) if isinstance(value, str) else value
    except ValueError, RecursionError, RowError:
        return nested_cell(value)


def _some(expected: list[Expected]) -> list[Expected]:
    if not expected:
        raise RowError("the gold has no call")
    return expected


def _options(values: list[Any]) -> list[Any]:
    return [_first(value) for value in values if value != ""]


def _first(value: Any) -> Any:
    """Inside an object, BFCL again lists the allowed values of each key."""
    if isinstance(value, list):
        return [_first(item) for item in value]
    if not isinstance(value, dict):
        return value
    listed = {key: _options(one) if isinstance(one, list) else [one] for key, one in value.items()}
    return {key: options[0] for key, options in listed.items() if options}


def _schema(tools: Any, name: str) -> dict[str, Any]:
    tools = parsed(tools)
    for listed in tools if isinstance(tools, list) else []:
        tool = listed.get("function", listed) if isinstance(listed, dict) else {}
        if tool.get("name") == name:
            return dict(tool.get("parameters") or {})
    return {}


def spell(calls: list[Call], form: Format, **style: Any) -> str:
    def dumped(value: Any) -> str:
        return json.dumps(value, **{"ensure_ascii": False, **style})

    if form.dialect == "python":
        return f"[{', '.join(map(_as_python, calls))}]"
    if form.dialect.startswith("openai"):
        calls = [
            {"type": "function", "function": _renamed(call, "arguments", dumped(call["arguments"]))}
            for call in calls
        ]
        return dumped({"tool_calls": calls} if form.dialect == "openai message" else calls)
    if form.dialect == "parameters":
        calls = [_renamed(call, "parameters", call["arguments"]) for call in calls]
    if form.dialect == "list" or (len(calls) != 1 and "<" not in form.closing):
        return dumped(calls)
    return f"{form.closing}\n{form.opening}".join(map(dumped, calls))


def _renamed(call: Call, name: str, arguments: Any) -> Call:
    return Pairs([(name, arguments) if pair[0] == "arguments" else pair for pair in call.items()])


def _as_python(call: Call) -> str:
    arguments = ", ".join(f"{key}={value!r}" for key, value in call["arguments"].items())
    return f"{call['name']}({arguments})"
