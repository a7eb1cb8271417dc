"""The values that a gold allows, and whether a given value is one of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

OPTIONAL = ""
"""Among BFCL's allowed values, it says that the key may be left out."""


@dataclass(frozen=True, slots=True)
class Members:
    """An object, with the values that each of its keys may have."""

    allowed: dict[str, list[Any]]
    optional: frozenset[str] = frozenset()

    def fault(self, given: dict[str, Any]) -> str | None:
        for key, value in given.items():
            if key not in self.allowed:
                return f"{key!r:.60} is not expected"
            if not any(matches(value, one) for one in self.allowed[key]):
                return f"'{key}' has another value"
        missing = (key for key in self.allowed if key not in given and key not in self.optional)
        return next((f"'{key}' is missing" for key in missing), None)

    def examples(self) -> Iterator[dict[str, Any]]:
        """Each choice of values for its own keys, the usual one first."""
        choices = [
            [*({key: _example(one)} for one in values), *([{}] if key in self.optional else [])]
            for key, values in self.allowed.items()
        ]
        for chosen in product(*choices):
            yield {key: value for member in chosen for key, value in member.items()}


def exactly(value: Any) -> Any:
    if isinstance(value, dict):
        return Members({key: [exactly(one)] for key, one in value.items()})
    return list(map(exactly, value)) if isinstance(value, list) else value


def from_lists(value: Any) -> Any:
    """BFCL lists the allowed values of each key, also inside a nested object."""
    if not isinstance(value, dict):
        return list(map(from_lists, value)) if isinstance(value, list) else value
    lists = {key: one if isinstance(one, list) else [one] for key, one in value.items()}
    return Members(
        {key: [from_lists(one) for one in ones if one != OPTIONAL] for key, ones in lists.items()},
        frozenset(key for key, ones in lists.items() if OPTIONAL in ones or not ones),
    )


def matches(given: Any, allowed: Any) -> bool:
    if isinstance(allowed, Members):
        return isinstance(given, dict) and allowed.fault(given) is None
    if isinstance(allowed, list):
        is_as_long = isinstance(given, list) and len(given) == len(allowed)
        return is_as_long and all(map(matches, given, allowed, strict=True))
    # Python takes true for 1.
    return bool(given == allowed) and isinstance(given, bool) == isinstance(allowed, bool)


def _example(allowed: Any) -> Any:
    if isinstance(allowed, Members):
        return next(allowed.examples())
    return list(map(_example, allowed)) if isinstance(allowed, list) else allowed
