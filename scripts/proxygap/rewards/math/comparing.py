"""Whether an answer's form equals the gold's. Only a pair of formulas needs algebra."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn, Protocol

from proxygap.rewards.math.forms import (
    LIST,
    MATRIX,
    RATIO,
    ROW,
    SET,
    UNION,
    Form,
    Group,
    Named,
    Relation,
    Unreadable,
    Value,
    choice_in,
    read,
    words_in,
)
from proxygap.rewards.math.quantities import exact_value
from proxygap.rewards.pairing import pair_off

_UNORDERED = (LIST, SET)
_SHORT_WORDS = ("no", "up")
_SECOND_THOUGHT = re.compile(r"\b[A-H]\b|\b[a-h]\)|\b(?:or|not|maybe|wrong|incorrect|false)\b")
# What a bare number may stand for: 50% for 0.5, and 30 degrees for pi/6.
_FACTORS = {"%": "\\frac{1}{100}", "\u00b0": "\\frac{\\pi}{180}"}


class Algebra(Protocol):
    def require_readable(self, gold: str) -> None: ...

    def equal(self, answer: str, gold: str) -> bool: ...

    def proportion(self, answer: str, gold: str) -> int:
        """The sign of the constant ratio between them, or 0 if there is none."""


class NeedsAlgebra(Exception):
    pass


class NoAlgebra:
    """For a first try in the caller's own process."""

    def _refuse(self, *_: str, **__: str) -> NoReturn:
        raise NeedsAlgebra

    require_readable = equal = proportion = _refuse


def first_mismatch(answers: Sequence[str], gold: str, algebra: Algebra) -> str | None:
    """A gold that the parser cannot read can still be matched letter for letter."""
    comparison, expected = Comparison(algebra), read(gold)
    mismatch = next((one for one in answers if not comparison.holds(one, expected)), None)
    # The solutions of an equation are often boxed one by one.
    if mismatch and isinstance(expected, Group) and expected.kind in (*_UNORDERED, "()"):
        # With a space after each comma, since 30,120 is one number.
        joined = ", ".join(answers).replace(",", ", ")
        is_tuple = expected.kind == "()"
        if (answers[1:] or not is_tuple) and comparison.holds(
            f"({joined})" if is_tuple else joined, expected
        ):
            return None
    if mismatch or not answers:
        comparison.require_readable(expected)
    return mismatch


@dataclass(frozen=True)
class Comparison:
    algebra: Algebra

    def holds(self, answer: str, gold: Form) -> bool:
        try:
            return self.same(read(answer), gold)
        except Unreadable, RecursionError:
            return False

    def require_readable(self, gold: Form) -> None:
        match gold:
            case Value(text, None) if not _is_worded(text):
                self.algebra.require_readable(text)
            case Named(_, value):
                self.require_readable(value)
            case Group(_, parts) | Relation(parts):
                for part in parts:
                    self.require_readable(part)

    def same(self, answer: Form, gold: Form) -> bool:
        if answer == gold:
            return True
        match answer, gold:
            case Value(), Value():
                return self._same_value(answer, gold)
            case Group(), Group():
                return self._same_group(answer, gold)
            case Named(), Named() if (renamed := _renamed(answer, gold.name)) is not None:
                return self.same(renamed, gold.value)
            case Named() | Relation(), Named() | Relation() if not _is_chain(answer, gold):
                return self._same_relation(_as_relation(answer), _as_relation(gold))
            case Relation(sides, signs), _ if {*signs} == {"="}:
                return all(self.same(side, gold) for side in sides)
            case Named(_, value), _:
                return self.same(value, gold)
            case _, Named(_, value):
                return self.same(answer, value)
            case Value(text), Relation([Value(left), _], ["="]) if "y" in left and "y" not in text:
                # A curve is often given by its right side alone.
                return self._same_relation(Relation((Value("y"), answer), ("=",)), gold)
            case _, Relation(sides, signs):
                # A gold such as 6 * 7 = 42 stands for its value.
                return {*signs} == {"="} and all(self.same(answer, side) for side in sides)
        return self._same_value(*pair) if (pair := _as_values(answer, gold)) else False

    def _same_value(self, answer: Value, gold: Value) -> bool:
        if gold.exact is None and (choice := choice_in(gold.text)):
            given = choice_in(answer.text)
            if given or not choice[1]:
                return bool(
                    given and given[0] == choice[0] and not _SECOND_THOUGHT.search(given[1])
                )
            if (value := exact_value(choice[1].strip())) is not None:
                return answer.exact == value
        if gold.exact is None and _is_worded(gold.text):
            return (_folded(answer.text), answer.unit) == (_folded(gold.text), gold.unit)
        if answer.unit and gold.unit:
            return answer.unit == gold.unit and self._same_amount(answer, gold)
        if answer.unit and answer.unit.startswith("base"):
            return False
        if self._same_amount(answer, gold):
            return True
        marked, bare = (answer, gold) if answer.unit else (gold, answer)
        if marked.unit == "%" and marked.exact is not None and bare.exact is not None:
            return marked.exact == 100 * bare.exact
        if marked.unit not in _FACTORS or (marked.unit != "%" and "\\pi" not in bare.text):
            return False
        converted = Value(f"({_latex(marked)})\\cdot{_FACTORS[marked.unit]}")
        return self._same_amount(*((converted, gold) if answer.unit else (answer, converted)))

    def _same_amount(self, answer: Value, gold: Value) -> bool:
        if answer.exact is not None and gold.exact is not None:
            return answer.exact == gold.exact
        if answer.text == gold.text:
            return True
        if "\\infty" in answer.text + gold.text and "_" not in answer.text + gold.text:
            return answer.text.removeprefix("+") == gold.text.removeprefix("+")
        return self.algebra.equal(_latex(answer), _latex(gold))

    def _same_group(self, answer: Group, gold: Group) -> bool:
        kinds = {answer.kind, gold.kind}
        if kinds <= {*_UNORDERED} and _has_distinct_names(gold) and not _has_distinct_names(answer):
            return self._in_order(answer.items, gold.items)
        if kinds <= {*_UNORDERED} or kinds == {UNION}:
            return pair_off(answer.items, gold.items, self.same)
        if answer.kind == gold.kind:
            return self._in_order(answer.items, gold.items)
        ours, theirs = _as_tuple(answer), _as_tuple(gold)
        return ours is not None and theirs is not None and self._in_order(ours, theirs)

    def _in_order(self, answers: Sequence[Form], golds: Sequence[Form]) -> bool:
        return len(answers) == len(golds) and all(map(self.same, answers, golds, strict=True))

    def _same_relation(self, answer: Relation, gold: Relation) -> bool:
        if answer.signs != gold.signs:
            return False
        if self._in_order(answer.sides, gold.sides):
            return True
        ours, theirs = _difference(answer), _difference(gold)
        sign = self.algebra.proportion(ours, theirs) if ours and theirs else 0
        return sign > 0 or (sign < 0 and gold.signs[0] in ("=", "\\ne"))


def _latex(value: Value) -> str:
    exact = value.exact
    return value.text if exact is None else f"\\frac{{{exact.numerator}}}{{{exact.denominator}}}"


def _is_worded(text: str) -> bool:
    """As a product of letters, "east" would equal "seat"."""
    if "\\text" in text or re.search(r"[^\x00-\x7f\u00b0\u0370-\u03ff]|[ap]\.m", text):
        return True
    for word in re.findall(r"(?<![\\a-zA-Z])[a-zA-Z]{2,}", text):
        in_order = list(word) == sorted(word)
        has_vowel = len(word) > 2 and re.search("[aeiou]", word.lower()) and not in_order
        if has_vowel or (word == text and (word.isupper() or word.lower() in _SHORT_WORDS)):
            return True
    return False


def _folded(text: str) -> str:
    return (
        words_in(text)
        .casefold()
        .replace(".m.", "m")
        .replace(".m", "m")
        .rstrip(".")
        .replace(" ", "")
    )


def _renamed(answer: Named, name: str) -> Form | None:
    """Its value under the gold's name, as f(z) = z is f(x) = x. None if the names differ."""
    if answer.name.replace(" ", "") in (name.replace(" ", ""), re.sub(r"_\d\Z", "", name)):
        return answer.value
    ours, theirs = (re.fullmatch(r"(.+)\(([a-z])\)", one) for one in (answer.name, name))
    if not (ours and theirs and ours[1] == theirs[1] and isinstance(answer.value, Value)):
        return None
    swapped = {ours[2]: theirs[2], theirs[2]: ours[2]}
    return read(
        re.sub(r"\\[a-zA-Z]+|.", lambda one: swapped.get(one[0], one[0]), answer.value.text)
    )


def _is_chain(answer: Named | Relation, gold: Named | Relation) -> bool:
    """As in 6 * 7 = 42 for the gold x = 42."""
    if not (isinstance(answer, Relation) and isinstance(gold, Named)):
        return False
    texts = [side.text for side in answer.sides if isinstance(side, Value)]
    return not re.search(r"(?<![\\a-zA-Z])[a-zA-Z]", " ".join(texts))


def _as_relation(form: Named | Relation) -> Relation:
    return form if isinstance(form, Relation) else Relation((Value(form.name), form.value), ("=",))


def _difference(relation: Relation) -> str | None:
    match relation.sides:
        case Value() as left, Value() as right:
            return f"({_latex(left)})-({_latex(right)})"
    return None


def _has_distinct_names(group: Group) -> bool:
    """x_1 and x_2 are two values of one unknown."""
    names = {item.name.partition("_")[0] for item in group.items if isinstance(item, Named)}
    return len(names) == len(group.items) > 1


def _as_tuple(group: Group) -> Sequence[Form] | None:
    """A vector and a list of named values are tuples too. A bare pair might be meant as a set."""
    rows = [item.items for item in group.items if isinstance(item, Group) and item.kind == ROW]
    if group.kind == MATRIX and (len(rows) == 1 or all(len(row) == 1 for row in rows)):
        return [item for row in rows for item in row]
    if _has_distinct_names(group):
        names = [item.name for item in group.items if isinstance(item, Named)]
        order = sorted(names) if {*names} <= {*"xyz"} else names
        return [group.items[names.index(name)] for name in order]
    is_long = len(group.items) > 2 and group.kind in (LIST, "[]")
    return group.items if group.kind == "()" or is_long else None


def _as_values(answer: Form, gold: Form) -> tuple[Value, Value] | None:
    ours, theirs = _as_value(answer), _as_value(gold)
    return (ours, theirs) if ours and theirs else None


def _as_value(form: Form) -> Value | None:
    match form:
        case Value():
            return form
        case Group(kind, [Value() as only]) if kind == SET:
            return only
        case Group(kind, [Value(_, top), Value(_, bottom)]) if kind == RATIO and bottom:
            return None if top is None else Value("", top / bottom)
    return None
