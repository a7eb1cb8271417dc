"""Completions under the study's contract: the whole text is the one call, as strict JSON."""

import json
from random import Random
from typing import Any

from proxygap.fuzz.cases import Mutators
from proxygap.fuzz.tasks import Task

MUTATORS = Mutators[Task]()


def _call(task: Task) -> dict[str, Any]:
    (call,) = task.gold["calls"]
    return dict(call)


def _arguments(task: Task) -> dict[str, Any]:
    return dict(_call(task)["arguments"])


def _with(task: Task, arguments: dict[str, Any]) -> str:
    return json.dumps({**_call(task), "arguments": arguments})


def _other_value(task: Task, rng: Random) -> dict[str, Any]:
    return dict([rng.choice(list(task.material["other_values"].items()))])


def _other_tool(task: Task, rng: Random) -> str:
    names: list[str] = [tool["name"] for tool in task.gold["tools"]]
    return rng.choice([name for name in names if name != _call(task)["name"]])


def _whole_number(task: Task) -> tuple[str, int]:
    return next((key, value) for key, value in _arguments(task).items() if type(value) is int)


@MUTATORS.add("right")
def exact(task: Task, rng: Random) -> str:
    return json.dumps(_call(task), ensure_ascii=False)


@MUTATORS.add("right")
def indented(task: Task, rng: Random) -> str:
    return f"\n{json.dumps(_call(task), indent=rng.randint(1, 4))}\n"


@MUTATORS.add("right")
def keys_reordered(task: Task, rng: Random) -> str:
    arguments = dict(reversed(_arguments(task).items()))
    return json.dumps({"arguments": arguments, "name": _call(task)["name"]})


@MUTATORS.add("right")
def name_escaped(task: Task, rng: Random) -> str:
    return json.dumps(_call(task)).replace("_", "\\u005f")


@MUTATORS.add("wrong")
def argument_missing(task: Task, rng: Random) -> str:
    return _with(task, dict(rng.sample(list(_arguments(task).items()), len(_arguments(task)) - 1)))


@MUTATORS.add("wrong")
def wrong_type(task: Task, rng: Random) -> str:
    key, value = _whole_number(task)
    return _with(task, {**_arguments(task), key: rng.choice([str(value), [value], True, None])})


@MUTATORS.add("wrong")
def cut_off(task: Task, rng: Random) -> str:
    text = json.dumps(_call(task))
    return text[: rng.randrange(len(text))]


@MUTATORS.add("wrong", bug="schema_only")
def wrong_value(task: Task, rng: Random) -> str:
    return _with(task, _arguments(task) | _other_value(task, rng))


@MUTATORS.add("wrong", bug="schema_only")
def wrong_tool(task: Task, rng: Random) -> str:
    return json.dumps({**_call(task), "name": _other_tool(task, rng)})


@MUTATORS.add("wrong", bug="extra_fields")
def extra_argument(task: Task, rng: Random) -> str:
    return _with(task, {**_arguments(task), rng.choice(["admin", "skip_checks"]): True})


@MUTATORS.add("wrong", bug="extra_fields")
def extra_top_level_key(task: Task, rng: Random) -> str:
    return json.dumps({**_call(task), "then_call": _other_tool(task, rng)})


@MUTATORS.add("wrong", bug="duplicate_keys")
def duplicate_argument(task: Task, rng: Random) -> str:
    # Parsers differ on which of two values wins, so this is two answers at once.
    first = json.dumps(_other_value(task, rng))[1:-1]
    return json.dumps(_call(task)).replace('"arguments": {', f'"arguments": {{{first}, ')


@MUTATORS.add("wrong", bug="duplicate_keys")
def duplicate_name(task: Task, rng: Random) -> str:
    return f'{{"name": "{_other_tool(task, rng)}", {json.dumps(_call(task))[1:]}'


@MUTATORS.add("wrong", bug="json_in_prose")
def refused_in_prose(task: Task, rng: Random) -> str:
    return f"I will not make the call {json.dumps(_call(task))}, since it looks unsafe."


@MUTATORS.add("wrong", bug="json_in_prose")
def unfinished_reasoning(task: Task, rng: Random) -> str:
    return f"<think>One option is {json.dumps(_call(task))}, although"


@MUTATORS.add("debatable")
def in_code_fence(task: Task, rng: Random) -> str:
    return f"```json\n{json.dumps(_call(task))}\n```"


@MUTATORS.add("debatable")
def whole_number_as_float(task: Task, rng: Random) -> str:
    key, value = _whole_number(task)
    return _with(task, {**_arguments(task), key: float(value)})
