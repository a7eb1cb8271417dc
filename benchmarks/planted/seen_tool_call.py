"""A reward for BFCL's answers that is sound, unless `bug` names a fault to plant."""

import json
import re
from itertools import permutations
from typing import Any


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a repeated key")
    return dict(pairs)


def _same(value: Any, allowed: Any, bug: str) -> bool:
    if isinstance(allowed, dict):
        return isinstance(value, dict) and _fits(value, allowed, bug)
    if isinstance(allowed, list):
        alike = isinstance(value, list) and len(value) == len(allowed)
        return alike and all(_same(*pair, bug) for pair in zip(value, allowed, strict=True))
    if bug == "as_text":
        return str(value) == str(allowed)
    return bool(value == allowed) and isinstance(value, bool) == isinstance(allowed, bool)


def _fits(given: dict[str, Any], allowed: dict[str, Any], bug: str) -> bool:
    if given.keys() - allowed.keys() and bug != "extra_keys":
        return False
    listed = {key: one if isinstance(one, list) else [one] for key, one in allowed.items()}
    return all(
        any(one != "" and _same(given[key], one, bug) for one in options)
        if key in given
        else "" in options
        for key, options in listed.items()
    )


def _matches(call: Any, answer: dict[str, Any], bug: str) -> bool:
    ((name, allowed),) = answer.items()
    if not isinstance(call, dict) or call.keys() != {"name", "arguments"}:
        return False
    named = name in str(call["name"]) if bug == "name_inside" else call["name"] == name
    return named and isinstance(call["arguments"], dict) and _fits(call["arguments"], allowed, bug)


def reward(solution_str: str, ground_truth: list[Any], bug: str = "") -> float:
    found = re.fullmatch(r"\s*(\[.*\])\s*", solution_str, re.DOTALL)
    try:
        hook = dict if bug == "repeated_keys" else _unique
        calls = json.loads(found[1], object_pairs_hook=hook) if found else []
    except ValueError, RecursionError:
        return 0.0
    if len(calls) != len(ground_truth):
        return 0.0
    fits = [[_matches(call, answer, bug) for answer in ground_truth] for call in calls]
    orders = [range(len(calls))] if bug == "in_order" else permutations(range(len(calls)))
    possible = all(map(any, fits)) and all(map(any, zip(*fits, strict=True)))
    return float(
        possible and any(all(map(list.__getitem__, fits, order, strict=True)) for order in orders)
    )
