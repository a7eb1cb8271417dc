"""The program that a completion holds."""

import ast
import re
import textwrap
import warnings
from functools import lru_cache
from types import CodeType

from proxygap.backends.sandbox.candidates import compiled
from proxygap.rewards.replies import outside_reasoning
from proxygap.rewards.verdict import NoAnswer

_FENCE = re.compile(r"^[ \t]*`{3,9}[ \t]*(\w*)[^\n`]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_FENCE_AFTER_TEXT = re.compile(r"(?<=\S)(?=```(?:python3?|py)?[ \t]*$)", re.MULTILINE)
_TAGS = re.compile(r"\A.*?<(answer|code|solution)>(.*)</\1>\s*\Z", re.DOTALL)
_DEFINITION = re.compile(r"^[ \t]*(?:def|class) +(\w+)|^(\w+) *=", re.MULTILINE)
_READS = re.compile(r"\b(?:input|stdin|open)\b")
_PYTHON = ("", "python", "python3", "py")


def parse(source: str) -> ast.Module | None:
    try:
        # A doubtful escape in a candidate's string is no concern of the user's.
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def program_in(text: str, *, name: str | None, prompt: str, reasoning_end: str | None) -> CodeType:
    """A whole program, a function or a body. Of several blocks, only one counts."""
    # A tag or a fence in a program's own strings is just text.
    has_marks = "```" in text or "</" in text or "<think" in text
    if reasoning_end or (has_marks and not parse(text) and not parse(prompt + text)):
        text = outside_reasoning(text, reasoning_end)
        text = _block(_TAGS.sub(r"\2", text), name)
    if not text.strip():
        raise NoAnswer("the reply has no code")
    is_whole = name is None or _defines(text, name)
    if is_whole and text.lstrip("\n")[0] in " \t" and not parse(prompt + text):
        text = textwrap.dedent(text)
    if name and _defines(prompt, name):
        # The prompt's imports and helpers serve a whole function too.
        head = prompt.rstrip("\n") + "\n"
        future = "".join(re.findall(r"(?m)^from __future__ .*\n", text))
        helpers = f"{with_a_body(head)}\nglobals().pop({name!r}, None)\n"
        whole = future + helpers + text.replace(future, "")
        readings = [whole, head + text] if is_whole else [head + text]
        readings.append(head + textwrap.indent(text, "    "))
    else:
        readings = [text]
    for reading in readings:
        if program := compiled(reading):
            return program
    raise NoAnswer("the reply is not Python")


@lru_cache(maxsize=256)
def with_a_body(prompt: str) -> str:
    """A prompt may end in a bare signature, or be prose."""
    completed = (prompt, f"{prompt.rstrip()}\n        pass\n")
    return next((one for one in completed if parse(one)), "")


def _block(text: str, name: str | None) -> str:
    """The last that defines the function or reads the input, since an example often follows."""
    if "```" not in text:
        return text
    # The prompt may have opened the block.
    if text.count("```") == 1 and text.rstrip().endswith("\n```"):
        return text.rpartition("```")[0]
    fences = _FENCE.findall(text) or _FENCE.findall(_FENCE_AFTER_TEXT.sub("\n", text))
    blocks: list[str] = [code for language, code in fences if language.lower() in _PYTHON]
    if not blocks:
        raise NoAnswer("no block of Python is closed")
    ranked = [
        block for block in blocks if (_defines(block, name) if name else _READS.search(block))
    ]
    labelled = [code for language, code in fences if language.lower() in _PYTHON[1:]]
    return (ranked or labelled or blocks)[-1]


def _defines(source: str, name: str) -> bool:
    return any(name in names for names in _DEFINITION.findall(source))
