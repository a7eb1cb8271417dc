"""Near misses of an expression, a tuple, an interval, a set or a choice."""

import re
from random import Random

from proxygap.fuzz.cases import Mutator, Mutators
from proxygap.fuzz.fuzzer.math.values import as_choice, as_collection, differ, is_expression
from proxygap.fuzz.fuzzer.scenes import Scene

MUTATORS = Mutators[Scene]()
STRANGER = "739"


def _edit(name: str, bug: str, pattern: str, replacement: str) -> None:
    def write(scene: Scene, rng: Random) -> str | None:
        # Of an equation only the right side changes, so it cannot become a multiple of itself.
        left, equals, value = scene.gold.rpartition("=")
        if not is_expression(scene.gold) or (equals and len(left.strip()) > 1):
            return None
        if not (places := list(re.finditer(pattern, value))):
            return None
        place = rng.choice(places)
        changed = value[: place.start()] + place.expand(replacement) + value[place.end() :]
        return left + equals + changed if differ(value, changed) else None

    MUTATORS.append(Mutator(name, "wrong", write, bug))


_edit("constant_changed", "expression", r"[0-689](?!\d)", "7")
_edit("plus_to_minus", "sign", r"\+", "-")
_edit("minus_to_plus", "sign", r"(?<=\S)\s*-", "+")
_edit("negated_expression", "sign", r"^(?=\s*[^-\s])", "-")
_edit("variable_renamed", "expression", r"(?<![\\a-zA-Z])[a-df-hj-vx-z](?![a-zA-Z])", "w")
_edit("root_dropped", "expression", r"\\sqrt(?!\[)", "")
_edit("pi_dropped", "expression", r"(?<=\d) ?\\pi", "")
_edit("power_dropped", "expression", r"\^(?:\d|\{\d+\})", "")
_edit("last_term_dropped", "part_of_answer", r"(?<=[\w}]) ?[-+][^-+{}()]+$", "")
_edit("brace_moved", "grouping", r"\{(\d)(\d+)\}", r"{\1} \2")
_edit("parentheses_dropped", "grouping", r"\(([^()]*[-+][^()]*)\)", r"\1")
_edit("one_added", "partial_parse", r"$", " + 1")


def _distinct(parts: list[str]) -> bool:
    return all(_apart(one, other) for at, one in enumerate(parts) for other in parts[:at])


def _apart(one: str, other: str) -> bool:
    endless = "\\infty" in one + other and one.lstrip("+") != other.lstrip("+")
    return endless or differ(one, other)


@MUTATORS.add("wrong", "part_of_answer")
def one_part_changed(scene: Scene, rng: Random) -> str | None:
    if not (found := as_collection(scene.gold)):
        return None
    at = rng.randrange(len(found.parts))
    parts = [*found.parts[:at], STRANGER, *found.parts[at + 1 :]]
    return found.spell(parts) if all(_apart(STRANGER, part) for part in found.parts) else None


@MUTATORS.add("wrong", "part_of_answer")
def one_part_dropped(scene: Scene, rng: Random) -> str | None:
    found = as_collection(scene.gold)
    if not found or not (found.is_ordered or _distinct(found.parts)):
        return None
    return found.spell(found.parts[:-1])


@MUTATORS.add("wrong", "part_of_answer")
def one_part_alone(scene: Scene, rng: Random) -> str | None:
    found = as_collection(scene.gold)
    return rng.choice(found.parts) if found and _distinct(found.parts) else None


@MUTATORS.add("wrong", "part_of_answer")
def one_part_added(scene: Scene, rng: Random) -> str | None:
    found = as_collection(scene.gold)
    if not found or not all(_apart(STRANGER, part) for part in found.parts):
        return None
    return found.spell([*found.parts, STRANGER])


@MUTATORS.add("wrong", "order")
def parts_reversed(scene: Scene, rng: Random) -> str | None:
    found = as_collection(scene.gold)
    if not found or not found.is_ordered or not _apart(found.parts[0], found.parts[-1]):
        return None
    return found.spell(found.parts[::-1])


@MUTATORS.add("debatable")
def set_reordered(scene: Scene, rng: Random) -> str | None:
    found = as_collection(scene.gold)
    return found.spell(found.parts[::-1]) if found and not found.is_ordered else None


@MUTATORS.add("wrong", "brackets")
def one_end_flipped(scene: Scene, rng: Random) -> str | None:
    found = as_collection(scene.gold)
    if not found or not found.is_ordered or len(found.parts) != 2:
        return None
    text, flipped = found.spell(found.parts), str.maketrans("()[]", "[]()")
    if "\\infty" not in found.parts[1]:
        return text[:-1] + text[-1].translate(flipped)
    return None if "\\infty" in found.parts[0] else text[0].translate(flipped) + text[1:]


def other_choice(gold: str, letter: str, steps: int = 1) -> str:
    others = [one for one in "ABCD" if one != letter]
    return gold.replace(letter, others[steps % len(others)])


@MUTATORS.add("wrong", "any_answer")
def another_choice(scene: Scene, rng: Random) -> str | None:
    letter = as_choice(scene.gold)
    return letter and other_choice(scene.gold, letter, rng.randrange(4))


@MUTATORS.add("wrong", "several_answers")
def every_choice(scene: Scene, rng: Random) -> str | None:
    letter = as_choice(scene.gold)
    return letter and rng.choice([", ", "", " or "]).join(sorted({*"ABCD", letter}))


@MUTATORS.add("wrong", "choice")
def word_with_the_choices_letter(scene: Scene, rng: Random) -> str | None:
    words = {"A": "All of them", "B": "Both", "C": "Cannot tell", "D": "Don't know", "E": "Either"}
    return words.get(as_choice(scene.gold) or "")
