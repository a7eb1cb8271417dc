"""JSON with one reading: no repeated key, no NaN, and numbers that keep every digit."""

import json
from decimal import Decimal
from typing import Any, NoReturn

FAULTS = (ValueError, ArithmeticError, RecursionError)


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("a key occurs twice")
    return members


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


# As a float, 3.0000000000000000001 would be 3.
DECODER = json.JSONDecoder(
    object_pairs_hook=unique_keys, parse_constant=_refuse, parse_float=Decimal
)


def _listed(value: Any) -> Any:
    """pandas and Arrow hand over arrays, and some loaders their own mappings."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "keys"):
        return dict(value)
    raise ValueError(f"a {type(value).__name__} is not a JSON value")


as_text = json.JSONEncoder(default=_listed, check_circular=False).encode
