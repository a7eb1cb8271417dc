"""Plain values as JSON. No class crosses over, so nothing can bring its own idea of equality."""

import json
from collections import deque
from collections.abc import Callable, Iterator, MappingView
from decimal import Decimal
from fractions import Fraction
from typing import Any

_SCALARS = (int, float, str, bool, type(None))
_COLLECTIONS = (tuple, set, frozenset, deque)
_BUILDERS: dict[str, Callable[[Any], Any]] = {
    **{kind.__name__: kind for kind in (*_COLLECTIONS, dict, Decimal)},
    "iterator": iter,
    "bytes": bytes.fromhex,
    "range": lambda parts: range(*parts),
    "complex": lambda parts: complex(*parts),
    "Fraction": lambda parts: Fraction(*map(int, parts)),
}


class NotPlain(Exception):
    """Its text is the name of the type."""


def packed(value: Any) -> Any:
    """A subclass goes as the value of its base, and an array of NumPy's as a list."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, list):
        return [item if type(item) in _SCALARS else packed(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[packed(key), packed(item)] for key, item in value.items()]}
    for kind in _COLLECTIONS:
        if isinstance(value, kind):
            return {kind.__name__: packed(list(value))}
    match value:
        case bytes() | bytearray():
            return {"bytes": value.hex()}
        case range():
            return {"range": [value.start, value.stop, value.step]}
        case complex():
            return {"complex": [value.real, value.imag]}
        case Fraction():
            return {"Fraction": [value.numerator, value.denominator]}
        case Decimal():
            return {"Decimal": str(value)}
        case Iterator() | MappingView():
            return {"iterator": packed([*value])}  # type: ignore[misc]
    if type(value).__module__ == "numpy":
        return packed(value.tolist())
    raise NotPlain(type(value).__name__)


def _built(tagged: dict[str, Any]) -> Any:
    ((tag, content),) = tagged.items()
    return _BUILDERS[tag](content)


unpack = json.JSONDecoder(object_hook=_built).decode
