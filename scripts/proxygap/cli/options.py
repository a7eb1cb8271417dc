"""Options of the form NAME=VALUE."""

import json
from collections.abc import Sequence
from typing import Any

from proxygap.core.errors import InputError


def pairs(options: Sequence[str] | None) -> dict[str, str]:
    for option in options or []:
        if "=" not in option:
            raise InputError(f"'{option}' must have the form NAME=VALUE")
    return dict(option.split("=", 1) for option in options or [])


def as_settings(options: Sequence[str] | None) -> dict[str, str | None]:
    """Left as text, since a part knows the types of its settings."""
    return {key: None if text == "null" else text for key, text in pairs(options).items()}


def as_keywords(options: Sequence[str] | None) -> dict[str, Any]:
    return {name: _json_or_text(text) for name, text in pairs(options).items()}


def _json_or_text(text: str) -> Any:
    try:
        return json.loads({"True": "true", "False": "false"}.get(text, text))
    except ValueError:
        return text
