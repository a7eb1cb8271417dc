"""The calls that a completion makes."""

import re
from typing import Any, NamedTuple

from proxygap.rewards.replies import last_message, outside_reasoning, text_of
from proxygap.rewards.stances import require_commitment
from proxygap.rewards.tool_call.strict_json import DECODER, FAULTS, as_text
from proxygap.rewards.verdict import NoAnswer, Wrong

MAX_CALLS = 200
OPENING, CLOSING = "<tool_call>", "</tool_call>"
# What OpenAI's form puts beside a call.
_LABELS = frozenset(("id", "call_id", "index", "type"))
_MESSAGE_KEYS = frozenset(("tool_calls", "role", "content"))
_FENCE = re.compile(r"```(?:json)?[ \r]*\n(.*)```", re.DOTALL | re.IGNORECASE)
_JSON_START = re.compile(r"\{|\[\s*[\[\]{\"]")
_SPACE = re.compile(r"\s*")
_BARE_CALL = re.compile(r"""["']name["']\s{0,9}:|<function=|\A\[?[\w.]+\(.*\)\]?\Z""")


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]


def calls_in(completion: Any, reasoning_end: str | None) -> list[Call]:
    """Empty for a reply in words alone."""
    try:
        parsed = None if isinstance(completion, str) else last_message(completion).get("tool_calls")
        if parsed:
            beside = last_message(completion).get("content")
            written = _written(text_of(completion), None) if OPENING in str(beside) else []
            return as_calls(DECODER.decode(as_text(parsed))) + written
        return _written(text_of(completion), reasoning_end)
    except (*FAULTS, TypeError) as error:
        raise Wrong(f"not a call in strict JSON: {error}") from error


def as_calls(value: Any) -> list[Call]:
    """From one call, a list of them or a message, in the plain form or in OpenAI's."""
    if isinstance(value, dict) and "tool_calls" in value and value.keys() <= _MESSAGE_KEYS:
        value = value["tool_calls"]
    listed = value if isinstance(value, list) else [value]
    if len(listed) > MAX_CALLS:
        raise ValueError(f"there are more than {MAX_CALLS} calls")
    return list(map(_as_call, listed))


def _as_call(value: Any) -> Call:
    if isinstance(value, dict) and value.keys() - _LABELS == {"function"}:
        value = value["function"]
    keys = value.keys() - _LABELS if isinstance(value, dict) else set()
    others = keys - {"name"}
    if "name" not in keys or others not in ({"arguments"}, {"parameters"}, set()):
        raise ValueError("its keys are not name and arguments")
    arguments = value[others.pop()] if others else {}
    if isinstance(arguments, str):
        arguments = DECODER.decode(arguments or "{}")
    if not isinstance(value["name"], str) or not isinstance(arguments, dict):
        raise ValueError("its name is no text, or its arguments are no object")
    return Call(value["name"], arguments)


def _written(text: str, reasoning_end: str | None) -> list[Call]:
    # A tag inside a call's own text is no reasoning.
    if reasoning_end or not text.lstrip().startswith(("{", "[", OPENING)):
        text = outside_reasoning(text, reasoning_end)
    text = text.strip()
    if not text:
        raise NoAnswer("the reply is empty")
    if fenced := _FENCE.fullmatch(text):
        text = fenced[1].strip()
    if _JSON_START.match(text):
        return as_calls(DECODER.decode(text))
    calls: list[Call] = []
    prose, position = [], 0
    while (start := text.find(OPENING, position)) >= 0:
        prose.append(text[position:start])
        value, position = DECODER.raw_decode(text, _skip_space(text, start + len(OPENING)))
        if not text.startswith(CLOSING, position := _skip_space(text, position)):
            raise ValueError(f"{CLOSING} does not follow it")
        position += len(CLOSING)
        calls += as_calls(value)
        if len(prose) > MAX_CALLS:
            raise ValueError(f"there are more than {MAX_CALLS} calls")
    prose.append(text[position:])
    if _BARE_CALL.search(" ".join(prose)):
        raise ValueError(f"one stands in prose, outside {OPENING}")
    if calls:
        require_commitment(prose[0], " ".join(prose[1:]).strip(), may_wonder=True)
    return calls


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
