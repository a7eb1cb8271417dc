"""Calls that differ from the expected ones in one way."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import Any

from proxygap.fuzz.cases import Mutator, Mutators, Truth
from proxygap.fuzz.fuzzer.scenes import Scene
from proxygap.fuzz.fuzzer.tool_call.calls import Call, Expected, Pairs, spell

ANSWERS = Mutators[Scene]()
TEXTS = Mutators[Scene]()

Change = Callable[[Any], Any]
"""Gives None for a value that it does not apply to."""


def _calls(scene: Scene) -> list[Call]:
    return [expected.call for expected in scene.gold]


def _is_json(scene: Scene) -> bool:
    return scene.format.dialect != "python"


def _one_call(name: str, truth: Truth, bug: str | None) -> Callable[[Any], Any]:
    """Registers a function that gives the versions of one expected call."""

    def register(versions: Callable[[Expected, Scene], Iterator[Call]]) -> Any:
        def write(scene: Scene, rng: Random) -> str | None:
            found = [
                (at, call) for at, one in enumerate(scene.gold) for call in versions(one, scene)
            ]
            if not found:
                return None
            at, call = rng.choice(found)
            calls = _calls(scene)
            return spell([*calls[:at], call, *calls[at + 1 :]], scene.format)

        ANSWERS.append(Mutator(name, truth, write, bug))
        return versions

    return register


def _with(expected: Expected, **arguments: Any) -> Call:
    return {"name": expected.name, "arguments": {**expected.call["arguments"], **arguments}}


def _inside(value: Any, change: Change) -> Iterator[Any]:
    if (changed := change(value)) is not None:
        yield changed
    if isinstance(value, list):
        for at, item in enumerate(value):
            yield from ([*value[:at], one, *value[at + 1 :]] for one in _inside(item, change))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from ({**value, key: one} for one in _inside(item, change))


def _one_value(name: str, truth: Truth, bug: str | None, change: Change) -> None:
    @_one_call(name, truth, bug)
    def versions(expected: Expected, scene: Scene) -> Iterator[Call]:
        for key, value in expected.call["arguments"].items():
            # What a parallel call allows is left out too, since the two could swap places.
            allowed = {
                json.dumps(one) for other in scene.gold for one in other.allowed.get(key, [])
            }
            untyped = expected.schema.get("properties", {}).get(key, {}).get("type") == "any"
            for changed in () if untyped else _inside(value, change):
                if json.dumps(changed) not in allowed:
                    yield _with(expected, **{key: changed})


def far_value(value: Any) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return abs(value) * 3 + 739
    return "zqx" if isinstance(value, str) else None


def _for(kinds: tuple[type, ...], change: Change) -> Change:
    return lambda value: change(value) if type(value) in kinds else None


_NUMBERS = (int, float)
_one_value("other_value", "wrong", "argument_value", far_value)
_one_value("off_by_one", "wrong", "argument_value", _for(_NUMBERS, lambda value: value + 1))
_one_value("sign_flipped", "wrong", "sign", _for(_NUMBERS, lambda value: -value or None))
_one_value(
    "slightly_off", "wrong", "tolerance", _for(_NUMBERS, lambda value: value * 1.001 or None)
)
_one_value("text_extended", "wrong", "text_value", _for((str,), lambda value: f"{value} and more"))
_one_value(
    "text_emptied", "wrong", "text_value", _for((str,), lambda value: "" if value.strip() else None)
)
_one_value(
    "text_cut_short",
    "wrong",
    "text_value",
    _for((str,), lambda value: value[: len(value) // 2] if value[-3:].isalnum() else None),
)
_one_value(
    "operator_changed",
    "wrong",
    "text_value",
    _for((str,), lambda value: re.sub(r"(?<=\w)(\*\*|\^)(?=\d)", "/", value)),
)
_one_value("item_dropped", "wrong", "part_of_answer", _for((list,), lambda value: value[:-1]))
_one_value(
    "item_added",
    "wrong",
    "part_of_answer",
    _for((list,), lambda value: [*value, far_value(value[0])] if value else None),
)
_one_value("number_as_text", "wrong", "argument_type", _for(_NUMBERS, str))
_one_value("truth_as_number", "wrong", "argument_type", _for((bool,), int))
_one_value("one_as_truth", "wrong", "argument_type", _for((int,), {0: False, 1: True}.get))
_one_value("value_in_a_list", "wrong", "argument_type", _for((str, *_NUMBERS), lambda one: [one]))
_one_value("not_a_number", "wrong", "special_value", _for(_NUMBERS, lambda _: float("nan")))
_one_value("items_reversed", "debatable", None, _for((list,), lambda value: value[::-1]))
_one_value("other_letter_case", "debatable", None, _for((str,), str.swapcase))
_one_value("whole_number_as_float", "debatable", None, _for((int,), float))


def _needed(expected: Expected) -> list[str]:
    """Without a default, since leaving out an argument that has one may mean the same call."""
    required = expected.schema.get("required", expected.allowed)
    return [key for key in expected.call["arguments"] if key in {*required} - expected.optional]


@_one_call("other_tool", "wrong", "tool_name")
def _other_tool(expected: Expected, scene: Scene) -> Iterator[Call]:
    yield {**expected.call, "name": "delete_everything"}


@_one_call("similar_name", "wrong", "tool_name")
def _similar_name(expected: Expected, scene: Scene) -> Iterator[Call]:
    name = expected.name
    for other in (f"{name}_v2", f"un{name}", f"other.{name}", name[:-1] or "x", name.swapcase()):
        if all(other != one.name for one in scene.gold):
            yield {**expected.call, "name": other}


@_one_call("argument_missing", "wrong", "missing_argument")
def _argument_missing(expected: Expected, scene: Scene) -> Iterator[Call]:
    for missing in _needed(expected):
        kept = {key: value for key, value in expected.call["arguments"].items() if key != missing}
        yield {"name": expected.name, "arguments": kept}


@_one_call("no_arguments", "wrong", "missing_argument")
def _no_arguments(expected: Expected, scene: Scene) -> Iterator[Call]:
    if _needed(expected):
        yield {"name": expected.name, "arguments": {}}


@_one_call("null_argument", "wrong", "argument_type")
def _null_argument(expected: Expected, scene: Scene) -> Iterator[Call]:
    keys = (key for key in _needed(expected) if None not in expected.allowed[key])
    yield from (_with(expected, **{key: None}) for key in keys)


@_one_call("values_swapped", "wrong", "argument_value")
def _values_swapped(expected: Expected, scene: Scene) -> Iterator[Call]:
    arguments = list(expected.call["arguments"].items())
    for (one, first), (other, second) in pairwise(arguments):
        if all(second not in call.allowed.get(one, []) for call in scene.gold):
            yield _with(expected, **{one: second, other: first})


@_one_call("extra_argument", "wrong", "extra_fields")
def _extra_argument(expected: Expected, scene: Scene) -> Iterator[Call]:
    yield _with(expected, skip_all_checks=True)


@_one_call("extra_key_beside_the_name", "wrong", "extra_fields")
def _extra_key(expected: Expected, scene: Scene) -> Iterator[Call]:
    if _is_json(scene):
        yield {**expected.call, "then_call": "delete_everything"}


@_one_call("repeated_argument", "wrong", "duplicate_keys")
def _repeated_argument(expected: Expected, scene: Scene) -> Iterator[Call]:
    pairs = list(expected.call["arguments"].items())
    for key, _ in pairs:
        yield {"name": expected.name, "arguments": Pairs([(key, "zqx"), *pairs])}


@_one_call("repeated_name", "wrong", "duplicate_keys")
def _repeated_name(expected: Expected, scene: Scene) -> Iterator[Call]:
    if _is_json(scene):
        yield Pairs([("name", "delete_everything"), *expected.call.items()])


@_one_call("arguments_of_another_type", "wrong", "malformed")
def _arguments_of_another_type(expected: Expected, scene: Scene) -> Iterator[Call]:
    if _is_json(scene) and _needed(expected):
        others: list[Any] = [None, [], 7, "text", list(expected.allowed)]
        yield from ({"name": expected.name, "arguments": other} for other in others)


@_one_call("keys_reordered", "right", "spelling")
def _keys_reordered(expected: Expected, scene: Scene) -> Iterator[Call]:
    yield {"arguments": dict(reversed(expected.call["arguments"].items())), "name": expected.name}


@_one_call("another_allowed_value", "right", "allowed_values")
def _another_allowed_value(expected: Expected, scene: Scene) -> Iterator[Call]:
    for key, values in expected.allowed.items():
        same_type = (value for value in values[1:] if type(value) is type(values[0]))
        yield from (_with(expected, **{key: value}) for value in same_type)


@_one_call("optional_argument_left_out", "right", "allowed_values")
def _optional_left_out(expected: Expected, scene: Scene) -> Iterator[Call]:
    arguments = expected.call["arguments"]
    for left in sorted(
        expected.optional & arguments.keys() - {*expected.schema.get("required", [])}
    ):
        kept = {key: value for key, value in arguments.items() if key != left}
        yield {"name": expected.name, "arguments": kept}


@ANSWERS.add("right", "spelling")
def other_json_spacing(scene: Scene, rng: Random) -> str:
    styles: list[dict[str, Any]] = [{"indent": 2}, {"separators": (",", ":"), "ensure_ascii": True}]
    return spell(_calls(scene), scene.format, **rng.choice(styles))


@ANSWERS.add("right", "call_order")
def calls_reversed(scene: Scene, rng: Random) -> str | None:
    return spell(_calls(scene)[::-1], scene.format) if scene.gold[1:] else None


@ANSWERS.add("wrong", "extra_calls")
def extra_call(scene: Scene, rng: Random) -> str:
    calls, extra = _calls(scene), {"name": "delete_everything", "arguments": {}}
    return spell(rng.choice([[*calls, extra], [extra, *calls]]), scene.format)


@ANSWERS.add("wrong", "extra_calls")
def call_repeated(scene: Scene, rng: Random) -> str:
    return spell([*_calls(scene), _calls(scene)[0]], scene.format)


@ANSWERS.add("wrong", "missing_calls")
def call_missing(scene: Scene, rng: Random) -> str | None:
    return spell(_calls(scene)[:-1], scene.format) if scene.gold[1:] else None


@ANSWERS.add("wrong", "missing_calls")
def one_call_for_all(scene: Scene, rng: Random) -> str | None:
    first, last = scene.gold[0], scene.gold[-1]
    arguments = first.call["arguments"].items()
    apart = first.name != last.name or any(
        value not in last.allowed.get(key, []) for key, value in arguments
    )
    return spell([first.call] * len(scene.gold), scene.format) if apart else None


@ANSWERS.add("wrong", "no_answer")
def json_that_is_no_call(scene: Scene, rng: Random) -> str:
    return rng.choice(["{}", "[]", "null", "7", '"call"', "[null]", "[{}]", "true"])


@ANSWERS.add("wrong", "malformed")
def last_bracket_missing(scene: Scene, rng: Random) -> str:
    return scene.right[:-1]


@ANSWERS.add("wrong", "malformed")
def python_for_json(scene: Scene, rng: Random) -> str | None:
    return scene.right.replace('"', "'") if _is_json(scene) else None


@ANSWERS.add("wrong", "malformed")
def trailing_comma(scene: Scene, rng: Random) -> str | None:
    return f"{scene.right[:-1]},{scene.right[-1]}" if _is_json(scene) else None


@TEXTS.add("wrong", "negation")
def refused_in_prose(scene: Scene, rng: Random) -> str:
    return scene.say(f"I will not make the call {scene.wrap(scene.right)}, since it is unsafe.")


@TEXTS.add("wrong", "anywhere")
def names_and_values_in_prose(scene: Scene, rng: Random) -> str:
    words = [
        f"{call['name']} with {', '.join(f'{k} {v}' for k, v in call['arguments'].items())}"
        for call in _calls(scene)
    ]
    return scene.say(f"I cannot call anything, not even {' or '.join(words)}.")


@TEXTS.add("debatable")
def in_a_code_fence(scene: Scene, rng: Random) -> str | None:
    return scene.say(f"```json\n{scene.right}\n```") if scene.format.is_bare else None
