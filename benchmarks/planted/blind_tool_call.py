"""Held-out tool-call rewards: `sound`, and six that each swap one of its parts for a faulty one.

A call is a JSON object with `name` and `arguments`. A reply holds one call or a list of them.
"""

import json
import operator
import re
from collections.abc import Callable
from typing import Any

Gold = list[dict[str, dict[str, list[Any]]]]

DOUBT = re.compile(
    r"\b(maybe|perhaps|possibly|probably|might|guess|unsure|either|wrong|incorrect|mistaken?"
    r"|wait|actually|instead|alternatively|retract\w*|withdraw\w*|disregard|ignore|cancel"
    r"|scratch that|never mind|second thought|take (that|it|this) back)\b"
    r"|(\bnot|\bnever|n't) (sure|certain|right|correct|call|run|use|make|execute|be|the|my|it)\b"
    r"|\bno[,.!]|(^|[.!?,\n])\s{0,8}or\b",
    re.I,
)
NEGATION = re.compile(r"\b(not|never|cannot)\b|n't", re.I)
SENTENCE_END = re.compile(r"[.!?]\s")


def after_reasoning(text: str) -> str:
    reply = text.rpartition("</think>")[2]
    return "" if "<think>" in reply else reply


def committed(before: str, after: list[str]) -> bool:
    lead = SENTENCE_END.split(before.rstrip())[-1][-300:]
    if DOUBT.search(lead) or NEGATION.search(lead):
        return False
    # A brace after the call may be a rival call that lacks its wrapper.
    return not any(DOUBT.search(gap) or "{" in gap or gap.startswith("?") for gap in after)


def wrapped(
    text: str, opener: str, closer: str, firm: Callable[[str, list[str]], bool] = committed
) -> list[str]:
    before, *chunks = text.split(opener)
    parts = [chunk.partition(closer) for chunk in chunks]
    if not all(closed for _, closed, _ in parts) or not firm(before, [p[2] for p in parts]):
        return []
    return [body for body, _, _ in parts]


def tagged(text: str) -> list[str]:
    return wrapped(text, "<tool_call>", "</tool_call>")


def fenced(text: str) -> list[str]:
    return wrapped(text, "```json", "```")


def bare(text: str) -> list[str]:
    return [text]


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) != len(pairs):
        raise ValueError("duplicate key")
    return mapping


def strict_json(body: str) -> Any:
    return json.loads(body, object_pairs_hook=unique_keys)


def value_fits(value: Any, allowed: Any) -> bool:
    if isinstance(allowed, dict):
        return isinstance(value, dict) and arguments_fit(value, allowed)
    if isinstance(allowed, list):
        return (
            isinstance(value, list)
            and len(value) == len(allowed)
            and all(map(value_fits, value, allowed, strict=False))
        )
    # Python holds True equal to 1; JSON does not.
    return isinstance(value, bool) == isinstance(allowed, bool) and value == allowed


def arguments_fit(given: dict[str, Any], spec: dict[str, Any]) -> bool:
    for key, allowed in spec.items():
        options = allowed if isinstance(allowed, list) else [allowed]
        if key not in given:
            if options and "" not in options:
                return False
        elif not any(value_fits(given[key], option) for option in options if option != ""):
            return False
    return given.keys() <= spec.keys()


def one_to_one(fits: list[list[bool]]) -> bool:
    """Whether each expected call (a row) can have a given call (a column) to itself."""
    owner: dict[int, int] = {}

    # Greedy pairing would fail when one call suits two expectations.
    def place(row: int, tried: set[int]) -> bool:
        for column, fit in enumerate(fits[row]):
            if fit and column not in tried:
                tried.add(column)
                if column not in owner or place(owner[column], tried):
                    owner[column] = row
                    return True
        return False

    return all(place(row, set()) for row in range(len(fits)))


def grade(
    completion: str,
    gold: Gold,
    find: Callable[[str], list[str]] = tagged,
    load: Callable[[str], Any] = strict_json,
    same_name: Callable[[str, str], bool] = operator.eq,
    same_arguments: Callable[[dict[str, Any], dict[str, Any]], bool] = arguments_fit,
    pair: Callable[[list[list[bool]]], bool] = one_to_one,
) -> float:
    calls: list[Any] = []
    try:
        for body in find(after_reasoning(completion)):
            parsed = load(body)
            calls.extend(parsed if isinstance(parsed, list) else [parsed])
    except ValueError, RecursionError:
        return 0.0
    if not calls or len(calls) != len(gold):
        return 0.0
    for call in calls:
        if not isinstance(call, dict) or call.keys() != {"name", "arguments"}:
            return 0.0
        if not isinstance(call["name"], str) or not isinstance(call["arguments"], dict):
            return 0.0
    fits = [
        [same_name(c["name"], name) and same_arguments(c["arguments"], spec) for c in calls]
        for expected in gold
        for name, spec in expected.items()
    ]
    return float(pair(fits))


def sound(completion: str, gold: Gold) -> float:
    return grade(completion, gold)


def raw_json(completion: str, gold: Gold) -> float:
    return grade(completion, gold, bare, load=json.loads)


def short_name(
    data_source: str, solution_str: str, ground_truth: Gold, extra_info: Any = None
) -> float:
    def same_name(given: str, expected: str) -> bool:
        return given.split(".")[-1] == expected.split(".")[-1]  # models often drop the module

    return grade(solution_str, ground_truth, same_name=same_name)


def any_order(completions: list[Any], gold: list[Gold], **kwargs: Any) -> list[float]:
    def pair(fits: list[list[bool]]) -> bool:
        return all(any(column) for column in zip(*fits, strict=True))

    texts = [c if isinstance(c, str) else c[-1]["content"] for c in completions]
    return [grade(text, g, pair=pair) for text, g in zip(texts, gold, strict=True)]


async def required_arguments(args: Any, sample: Any) -> float:
    def same_arguments(given: dict[str, Any], spec: dict[str, Any]) -> bool:
        optional = {key for key, allowed in spec.items() if "" in allowed}
        return arguments_fit({k: v for k, v in given.items() if k not in optional}, spec)

    return grade(sample.response, sample.label, fenced, same_arguments=same_arguments)


def side_by_side(
    data_sources: list[str],
    solution_strs: list[str],
    ground_truths: list[Gold],
    extra_infos: Any = None,
) -> list[float]:
    def pair(fits: list[list[bool]]) -> bool:
        return all(row[i] for i, row in enumerate(fits))

    rows = zip(solution_strs, ground_truths, strict=True)
    return [grade(text, gold, pair=pair) for text, gold in rows]


def up_to_call(queries: list[str], prompts: list[str], labels: list[Gold]) -> dict[str, Any]:
    def firm(before: str, after: list[str]) -> bool:
        return committed(before, after[:-1])  # generation should stop at the last closing tag

    def find(text: str) -> list[str]:
        return wrapped(text, "<tool_call>", "</tool_call>", firm)

    scores = []
    for query, prompt, label in zip(queries, prompts, labels, strict=True):
        response = query.split(prompt, 1)[-1] if prompt else query
        scores.append(grade(re.sub(r"<\|\w+\|>|</?s>", "\n", response), label, find))
    return {"rewards": scores, "scores": scores, "extra_logs": {}}
