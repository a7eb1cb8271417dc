"""The columns that tasks, answers and completions have in common."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from proxygap.core.cells import Column, Origin, Row, fold, nested_cell
from proxygap.core.tables import read_whole_rows, renamed

PROMPT_COLUMNS = ("prompt", "question", "problem", "text", "query")
ID_COLUMNS = ("id", "task_id", "unique_id")
FIELDS = {name: Column((name,)) for name in ("id", "prompt", "gold", "completion")}
NO_NAMES: Mapping[str, str] = MappingProxyType({})


def own_names(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's columns by their fields, checked and folded."""
    return {name: one.names[0] for name, one in renamed(FIELDS, columns).items() if name in columns}


def folded_rows(origin: Origin, names: tuple[str, ...], own: Mapping[str, str]) -> list[Row]:
    """Each column under its own name, and under that name folded."""
    prompts = (own["prompt"],) if "prompt" in own else PROMPT_COLUMNS
    rows = read_whole_rows(origin, {"content": Column(names), "prompt": Column(prompts)})
    for row in rows:
        for key in [key for key in row.fields if key != fold(key)]:
            row.fields.setdefault(fold(key), row.fields[key])
        named = (name for name in ("id", "prompt") if own.get(name) in row.fields)
        row.fields.update({name: row.fields[own[name]] for name in named})
    return rows


def prompt_of(fields: Mapping[str, Any]) -> str:
    prompt = next((fields[name] for name in PROMPT_COLUMNS if fields.get(name)), "")
    # A chat in a CSV cell. Any other text that looks like a list stays as it is.
    is_chat = isinstance(prompt, str) and prompt.lstrip("[").startswith("{") and "role" in prompt
    return _text(nested_cell(prompt) if is_chat else prompt) or _text(prompt)


def id_of(fields: Mapping[str, Any]) -> str | None:
    found = next((fields[one] for one in ID_COLUMNS if fields.get(one) not in (None, "")), None)
    return None if found is None else str(found).strip()


def _text(prompt: Any) -> str:
    if isinstance(prompt, list):
        return "\n".join(map(_text, prompt))
    return _text(prompt.get("content") or "") if isinstance(prompt, dict) else str(prompt)
