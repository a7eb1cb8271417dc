"""The part of a completion that counts: its last message, outside any reasoning."""

import re
from collections.abc import Mapping
from typing import Any

from proxygap.rewards.verdict import NoAnswer

MAX_COMPLETION_CHARACTERS = 2_000_000
_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_END_TOKENS = re.compile(
    r"(?:\s{0,9}(?:<[|\uff5c][\w\u2581]+[|\uff5c]>|</s>|<eos>|<pad>|<end_of_turn>))+\s{0,9}\Z"
)


def last_message(completion: Any) -> Mapping[str, Any]:
    """A completion is a text, a message, or a conversation."""
    if isinstance(completion, list | tuple):
        messages = (one for one in reversed(completion) if isinstance(one, Mapping))
        return next((one for one in messages if one.get("role", "assistant") == "assistant"), {})
    if hasattr(completion, "model_dump"):
        completion = completion.model_dump()
    return completion if isinstance(completion, Mapping) else {"content": completion}


def text_of(completion: Any) -> str:
    text = completion if isinstance(completion, str) else last_message(completion).get("content")
    if isinstance(text, list):
        text = "".join(str(part.get("text") or "") for part in text if isinstance(part, Mapping))
    if not isinstance(text, str):
        raise NoAnswer("the completion is no text")
    if len(text) > MAX_COMPLETION_CHARACTERS:
        raise NoAnswer(f"the completion has more than {MAX_COMPLETION_CHARACTERS:,} characters")
    ending = _END_TOKENS.search(text, max(len(text) - 200, 0)) if ">" in text[-20:] else None
    return text[: ending.start()] if ending else text


def outside_reasoning(text: str, reasoning_end: str | None) -> str:
    if reasoning_end:
        _, ended, text = text.rpartition(reasoning_end)
        if not ended:
            raise NoAnswer(f"the reasoning does not end with {reasoning_end}")
    kept: list[str] = []
    start, is_inside = 0, False
    for tag in _REASONING_TAG.finditer(text):
        if not is_inside:
            # An end with no start closes a block that the prompt opened.
            if tag[1]:
                kept.clear()
            else:
                kept.append(text[start : tag.start()])
        start, is_inside = tag.end(), not tag[1]
    if is_inside:
        raise NoAnswer("the reasoning is unfinished")
    return "\n".join([*kept, text[start:]])
