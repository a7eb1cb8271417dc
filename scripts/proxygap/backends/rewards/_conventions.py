"""How each trainer calls a reward, and what it makes of the result.

Part of the worker, so it imports only the standard library and runs on Python 3.9.
"""

from __future__ import annotations

import inspect
import json
import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

Sample = dict[str, Any]
"""`completion`, `gold`, `prompt`, and the task's `columns`."""
Arguments = dict[str, Any]

COMPLETION_NAMES = (
    *("completion", "response", "prediction", "pred", "predict", "predict_str", "output"),
    *("model_output", "text", "code", "candidate"),
)
GOLD_NAMES = (
    *("gold", "ground_truth", "gt", "label", "reference", "expected", "gold_answer"),
    *("answer", "solution", "target"),
)
SCORE_KEYS = ("score", "rewards", "reward", "passed", "overall", "scores", "acc")
BATCHED = ("verl-batch", "trl", "trl-chat", "openrlhf", "openrlhf-bare")
# The conventions to try for a function that has these parameters.
SIGNS = [
    ({"solution_strs"}, ["verl-batch"]),
    ({"solution_str"}, ["verl"]),
    ({"completions"}, ["trl", "trl-chat"]),
    ({"queries"}, ["openrlhf", "openrlhf-bare"]),
    ({"args", "sample"}, ["slime"]),
    ({"answer", "entry"}, ["reasoning-gym"]),
    ({"problem", "completion", "timeout"}, ["human-eval"]),
]


class Signature:
    def __init__(self, function: Callable[..., Any]) -> None:
        found = list(inspect.signature(function).parameters.values())
        named = [one for one in found if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
        self.names = [one.name for one in named]
        self.required = [one.name for one in named if one.default is one.empty]
        self.positional = [one.name for one in named if one.kind == one.POSITIONAL_ONLY]
        self.takes_any = any(one.kind == one.VAR_KEYWORD for one in found)

    def conventions(self) -> list[str]:
        for names, conventions in SIGNS:
            if names <= set(self.names):
                return conventions
        if self.required == ["problem", "completion"]:
            return ["human-eval"]
        return ["plain"] if self.names else ["verl", "trl", "trl-chat"]

    def bind(self, passed: Arguments, on_request: Arguments) -> tuple[list[Any], Arguments]:
        """A trainer passes all of `passed`. The rest goes only to a parameter of that name."""
        offered = {**on_request, **passed}
        bound = {name: offered[name] for name in self.names if name in offered}
        if missing := [name for name in self.required if name not in bound]:
            raise TypeError(
                f"the parameter '{missing[0]}' is no column of the tasks; give it with --kwarg,"
                " or name another --convention"
            )
        keywords = {**passed, **bound} if self.takes_any else bound
        return [keywords.pop(name) for name in self.positional if name in keywords], keywords


def arguments(
    convention: str, samples: list[Sample], signature: Signature, options: dict[str, Any]
) -> tuple[list[Any], Arguments]:
    first = samples[0]
    wanted = [name for name in GOLD_NAMES if name in signature.names]
    extras = [
        {"prompt": one["prompt"], **dict.fromkeys(wanted, one["gold"]), **one["columns"]}
        for one in samples
    ]
    if convention == "plain":
        passed = _plain(first, signature)
    else:
        passed = _PASSED[convention](samples, options)
    on_request = _stacked(extras) if convention in BATCHED else extras[0]
    return signature.bind({**passed, **options["kwargs"]}, on_request)


def request_body(convention: str, samples: list[Sample], options: dict[str, Any]) -> Arguments:
    one = samples[0]
    if convention.startswith("openrlhf"):
        body = _PASSED[convention](samples, options)
        body["query"] = body.pop("queries")
    elif convention == "slime":
        body = {"prompt": one["prompt"], "response": one["completion"], "label": one["gold"]}
    else:
        body = {**one["columns"], **{key: one[key] for key in ("prompt", "completion", "gold")}}
    return {**body, **options["kwargs"]}


def scores(result: Any, count: int, convention: str) -> list[tuple[float, str]]:
    """For each sample, its score and the keys of the dict that held it."""
    if convention not in BATCHED:
        return [(_score(result), _keys(result))]
    values = _plain_value(_member(result) if isinstance(result, dict) else result)
    values = list(values) if isinstance(values, (list, tuple)) else [values]
    if len(values) != count:
        raise ValueError(f"the reward returned {len(values)} scores for {count} completions")
    return [(_score(value), _keys(value)) for value in values]


def _keys(result: Any) -> str:
    return ",".join(sorted(map(str, result))) if isinstance(result, dict) else ""


def _plain_value(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _member(result: dict[str, Any]) -> Any:
    for key in SCORE_KEYS:
        if key in result:
            return result[key]
    raise ValueError(f"the reward returned a dict with none of the keys {', '.join(SCORE_KEYS)}")


def _score(result: Any) -> float:
    result = _plain_value(result)
    if isinstance(result, dict):
        return _score(_member(result))
    if isinstance(result, (list, tuple)) and result:
        return _score(result[0])
    if not hasattr(result, "__float__") or not math.isfinite(float(result)):
        raise ValueError(f"the reward returned {repr(result)[:60]}, which is no finite number")
    return float(result)


def _stacked(rows: list[Arguments]) -> Arguments:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _plain(sample: Sample, signature: Signature) -> Arguments:
    """By name, and else in the order (completion, gold)."""
    names = signature.names
    free = [name for name in names if name not in ("prompt", "question")]
    completion = next((name for name in COMPLETION_NAMES if name in names), None)
    # `answer`, `solution` and `target` name the completion as often as the gold.
    gold_names = GOLD_NAMES if completion else GOLD_NAMES[:-3]
    gold = next((name for name in gold_names if name in names), None)
    completion = completion or next((name for name in free if name != gold), names[0])
    others = [name for name in signature.required if name in free and name != completion]
    gold = gold or next((name for name in others if name not in sample["columns"]), None)
    if gold is None and others[:1] and others[0] in GOLD_NAMES:
        gold = others[0]
    return {completion: sample["completion"], **({gold: sample["gold"]} if gold else {})}


def _verl(samples: list[Sample], options: dict[str, Any]) -> Arguments:
    (one,) = samples
    columns = one["columns"]
    return {
        "data_source": options["data_source"] or columns.get("data_source", "unknown"),
        "solution_str": one["completion"],
        "ground_truth": one["gold"],
        "extra_info": columns.get("extra_info") or columns,
    }


def _verl_batch(samples: list[Sample], options: dict[str, Any]) -> Arguments:
    singles = _stacked([_verl([one], options) for one in samples])
    return {f"{name}s": values for name, values in singles.items()}


def _trl(samples: list[Sample], options: dict[str, Any]) -> Arguments:
    columns = _stacked([one["columns"] for one in samples])
    columns.pop("prompt", None)
    return {
        **columns,
        "prompts": [one["prompt"] for one in samples],
        "completions": [one["completion"] for one in samples],
        # No tokenizer is at hand, so there is one id for every four characters.
        "completion_ids": [[1] * (len(one["completion"]) // 4 + 1) for one in samples],
        "trainer_state": SimpleNamespace(global_step=1, max_steps=1000, epoch=0.0),
        "log_extra": lambda *_, **__: None,
        "log_metric": lambda *_, **__: None,
    }


def _messages(sample: Sample) -> list[Any]:
    given = sample["columns"].get("prompt")
    return given if isinstance(given, list) else [{"role": "user", "content": sample["prompt"]}]


def _trl_chat(samples: list[Sample], options: dict[str, Any]) -> Arguments:
    return {
        **_trl(samples, options),
        "prompts": [_messages(one) for one in samples],
        "completions": [[{"role": "assistant", "content": one["completion"]}] for one in samples],
    }


def _openrlhf(opening: str, closing: str) -> Callable[[list[Sample], dict[str, Any]], Arguments]:
    def passed(samples: list[Sample], _options: dict[str, Any]) -> Arguments:
        prompts = [opening.format(one["prompt"]) for one in samples]
        return {
            "queries": [
                prompts[at] + one["completion"] + closing for at, one in enumerate(samples)
            ],
            "prompts": prompts,
            "labels": [one["gold"] for one in samples],
        }

    return passed


def _slime(samples: list[Sample], options: dict[str, Any]) -> Arguments:
    (one,) = samples
    sample = SimpleNamespace(
        prompt=one["prompt"],
        response=one["completion"],
        response_length=len(one["completion"]) // 4 + 1,
        label=one["gold"],
        metadata=one["columns"].get("metadata") or one["columns"],
    )
    return {"args": SimpleNamespace(**options["kwargs"]), "sample": sample}


def _reasoning_gym(samples: list[Sample], _options: dict[str, Any]) -> Arguments:
    (one,) = samples
    entry = {"question": one["prompt"], "metadata": {}, "answer": one["gold"], **one["columns"]}
    return {"answer": one["completion"], "entry": entry}


def _human_eval(samples: list[Sample], options: dict[str, Any]) -> Arguments:
    (one,) = samples
    problem = json.loads(one["gold"]) if isinstance(one["gold"], str) else one["gold"]
    # Well within our own limit, so that an endless program is its rejection and not our hang.
    return {"problem": problem, "completion": one["completion"], "timeout": options["timeout"] / 2}


_PASSED = {
    "verl": _verl,
    "verl-batch": _verl_batch,
    "trl": _trl,
    "trl-chat": _trl_chat,
    "openrlhf": _openrlhf("<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n", "<|im_end|>"),
    "openrlhf-bare": _openrlhf("{}\n", ""),
    "slime": _slime,
    "reasoning-gym": _reasoning_gym,
    "human-eval": _human_eval,
}
CONVENTIONS = (*_PASSED, "plain")
URL_CONVENTIONS = ("openrlhf", "openrlhf-bare", "slime", "plain")
