"""The outer form of an answer: a list, a tuple, an interval, a matrix, a relation or one value.

It only splits a text at its outermost separators. The pieces stay LaTeX, for math-verify's parser.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product

from proxygap.rewards.math.extraction import MAX_ANSWER_CHARACTERS
from proxygap.rewards.math.quantities import exact_value, without_unit
from proxygap.rewards.math.tidying import tidy

MAX_DEPTH = 30
MAX_ITEMS = 200
MAX_SIGNS = 3
LIST, SET, UNION, MATRIX, ROW, RATIO = "list", "set", "union", "matrix", "row", "ratio"

_NESTING = re.compile(r"\\\\|\\[{}]|\\begin|\\end|[(\[{}\])]")
_MATRIX = re.compile(r"[(\[]?\\begin\{([pb]?matrix|array)\}(?:\{[lcr]+\})?(.*?)\\end\{\1\}[)\]]?")
_NAME = r"(?:[a-zA-Z]|\\(?!pi|infty)[a-zA-Z]+)(?:_\w|_\{[^{}]*\})?"
_VARIABLE = re.compile(_NAME)
_LABEL = re.compile(
    rf"{_NAME}(?:\^\{{-1\}})?(?:\([a-z]\))?|\((?:{_NAME}(?:\([a-z]\))?,? ?)+\)"
    r"|[A-Z]{2,3}|\\angle ?[A-Z]{1,3}|\\text\{[a-zA-Z ]+\}|[A-Z][a-z]{3,}"
    r"|[a-zA-Z](?:[-+][a-zA-Z])+|[a-zA-Z]\((?:-?\d+|[A-Z])\)|\|[a-zA-Z]{1,2}\|"
)
_CHOICE = re.compile(r"\(([A-J])\)|([A-J])(?:\)|[.:](?=[a-zA-Z\d\\-])|\Z)")
_SIGNS = re.compile(r"\\(pm|mp)(?![a-zA-Z]) ?")
_COMPARISON = r"[<>]|\\(?:le|ge|ne)(?![a-zA-Z])"
_REVERSED = {">": "<", "\\ge": "\\le"}
_ALL_REALS = ("\\mathbb{R}", "\\text{all real numbers}", "all real numbers")


class Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Value:
    text: str
    exact: Fraction | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Group:
    kind: str
    """One of the names above, or the two brackets of a tuple or an interval."""
    items: tuple[Form, ...]


@dataclass(frozen=True)
class Relation:
    """Inequalities point to the right: a > b is stored as b < a."""

    sides: tuple[Form, ...]
    signs: tuple[str, ...]


@dataclass(frozen=True)
class Named:
    """As in x = 3, x in (0, 1) or x > 3."""

    name: str
    value: Form


type Form = Value | Group | Relation | Named


@lru_cache(maxsize=2048)
def read(text: str) -> Form:
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise Unreadable(f"it has more than {MAX_ANSWER_CHARACTERS:,} characters")
    if (value := exact_value(text)) is not None:
        return Value(text, value)
    tidied = tidy(text)
    if not re.search(r"\w|\\\{\\\}", tidied):
        raise Unreadable("it is empty")
    if max(depths := _depths(tidied)) > MAX_DEPTH:
        raise Unreadable(f"it nests more than {MAX_DEPTH} deep")
    if tidied.count("{") != tidied.count("}") or (depths[-1] and not choice_in(tidied)):
        raise Unreadable("its brackets do not close")
    return _form(tidied)


def words_in(text: str) -> str:
    return " ".join(re.sub(r"\\text|[{}]", " ", text).split())


def choice_in(text: str) -> tuple[str, str] | None:
    """The letter, and what follows it."""
    plain = words_in(text)
    found = _CHOICE.match(plain)
    return (found[1] or found[2], plain[found.end() :]) if found else None


def _form(text: str) -> Form:
    text = text.strip()
    if (value := exact_value(text)) is not None:
        return Value(text, value)
    if text in _ALL_REALS:
        return _interval("(", Value("-\\infty"), Value("\\infty"), ")")
    if text in ("\\emptyset", "\\{\\}"):
        return Group(SET, ())
    amount, unit = without_unit(text)
    if unit and (value := exact_value(amount)) is not None:
        return Value(amount, value, unit)
    return _several(text) or _related(text) or _bracketed(text) or _single(text, amount, unit)


def _several(text: str) -> Form | None:
    parts, separators = _split(text, r"[,;]|\\(?:or|and)(?![a-zA-Z])")
    if not separators and not _has_own_signs(text):
        return None
    items = _items(parts)
    named = [item for item in items if isinstance(item, Named) and _is_range(item.value)]
    if named and "\\and" not in separators and len(names := _names(items)) == 1:
        ranges = (item.value for item in items if isinstance(item, Named))
        return Named(names.pop(), Group(UNION, tuple(map(_as_range, ranges))))
    if separators == ["\\and"] and len(named) == 2 and len(names := _names(items)) == 1:
        return Named(names.pop(), _overlap(named[0].value, named[1].value))
    return Group(LIST, items)


def _related(text: str) -> Form | None:
    exact, *approximations = _split(text, r"\\approx")[0]
    if approximations and exact:
        is_name = _LABEL.fullmatch(exact.strip())
        return Named(exact.strip(), _form(approximations[0])) if is_name else _form(exact)
    parts, signs = _split(text, rf"=|\\in(?![a-zA-Z])|{_COMPARISON}")
    if not signs:
        label = re.match(r"(?:\\text\{)?([A-Z][a-z]{2,}) ?(?::\}?|\}:)", text)
        return Named(label[1], _form(text[label.end() :])) if label else None
    if signs == ["\\ne"] and _VARIABLE.fullmatch(parts[0].strip()):
        return Named(parts[0].strip(), _without(_form(_ALL_REALS[0]), (_form(parts[1]),)))
    if {*signs} <= {"=", "\\in"}:
        if _LABEL.fullmatch(parts[0].strip()):
            return Named(parts[0].strip(), _form("=".join(parts[1:])))
    elif {*signs} <= _REVERSED.keys():
        parts, signs = parts[::-1], [_REVERSED[sign] for sign in reversed(signs)]
    return _as_interval(parts, signs) or Relation(tuple(map(_form, parts)), tuple(signs))


def _as_interval(parts: list[str], signs: list[str]) -> Form | None:
    places = [at for at, part in enumerate(parts) if _VARIABLE.fullmatch(part.strip())]
    if not {*signs} <= {"<", "\\le"} or len(places) != 1 or len(parts) > 3:
        return None
    (at,) = places
    name = parts[at].strip()
    uses_name = re.compile(rf"(?<![a-zA-Z\\]){re.escape(name)}(?![a-zA-Z])")
    if (len(parts) == 3 and at != 1) or sum(bool(uses_name.search(one)) for one in parts) > 1:
        return None
    low, opening = (parts[0], "[" if signs[0] != "<" else "(") if at else ("-\\infty", "(")
    is_last = at == len(parts) - 1
    high, closing = ("\\infty", ")") if is_last else (parts[-1], "]" if signs[-1] != "<" else ")")
    return Named(name, _interval(opening, _form(low), _form(high), closing))


def _bracketed(text: str) -> Form | None:
    if len(parts := _split(text, r"\\cup(?![a-zA-Z])")[0]) > 1:
        return Group(UNION, tuple(map(_form, parts)))
    whole, *removed = _split(text, r"\\setminus|-(?=\\\{)")[0]
    if len(removed) == 1 and isinstance(points := _form(removed[0]), Group) and points.kind == SET:
        return _without(_form(whole), points.items)
    if (found := _MATRIX.fullmatch(text)) and "\\end" not in found[2]:
        rows = found[2].removesuffix("\\\\").split("\\\\")
        return Group(MATRIX, tuple(Group(ROW, tuple(map(_form, row.split("&")))) for row in rows))
    if len(text) < 3 or min(_depths(text)[1 : -1 - (text[-2] == "\\")]) < 1:
        return None
    if text.startswith("\\{") and text.endswith("\\}"):
        name, *condition = _split(text[2:-2], r"[|:]")[0]
        if len(condition) == 1 and _VARIABLE.fullmatch(name.removesuffix("\\in\\mathbb{R}")):
            return _form(condition[0])
        return Group(SET, _items(_split(text[2:-2], ",")[0]))
    if text[0] in "([" and text[-1] in ")]" and len(parts := _split(text[1:-1], "[,;]")[0]) > 1:
        return Group(text[0] + text[-1], tuple(map(_form, parts)))
    return _form(text[1:-1]) if text[0] == "{" else None


def _single(text: str, amount: str, unit: str | None) -> Form:
    terms = [exact_value(term) for term in text.split(":")]
    if len(terms) > 1 and None not in terms:
        return Group(RATIO, tuple(map(_form, text.split(":"))))
    if found := re.fullmatch(r"\\text\{([-\d][^{}]*)\}", text):
        return _form(found[1])
    is_words = ":" in amount or not re.search(r"[^a-zA-Z .()]", words_in(amount))
    return Value(text) if is_words else Value(amount, None, unit)


def _items(parts: list[str]) -> tuple[Form, ...]:
    if len(parts) > MAX_ITEMS:
        raise Unreadable(f"it lists more than {MAX_ITEMS} values")
    return tuple(_form(one) for part in parts for one in _each_sign(part))


def _has_own_signs(text: str) -> bool:
    return bool(_SIGNS.search(text)) and "\\{" not in text


def _each_sign(text: str) -> list[str]:
    """With a minus-plus all signs turn together. Otherwise each is free."""
    if not _has_own_signs(text):
        return [text]
    pieces = _SIGNS.split(text)
    kinds = pieces[1::2]
    if len(kinds) > MAX_SIGNS:
        raise Unreadable(f"it has more than {MAX_SIGNS} plus-minus signs")
    together = [["+-"[(kind == "mp") ^ turn] for kind in kinds] for turn in (0, 1)]
    choices = together if "mp" in kinds else product("+-", repeat=len(kinds))
    return ["".join(map(str.__add__, pieces[::2], [*signs, ""], strict=True)) for signs in choices]


def _interval(opening: str, low: Form, high: Form, closing: str) -> Group:
    return Group(opening + closing, (low, high))


def _overlap(one: Form, other: Form) -> Form:
    """Of a lower and an upper bound, in either order."""
    assert isinstance(one, Group)
    assert isinstance(other, Group)
    for lower, upper in ((one, other), (other, one)):
        if (lower.items[1], upper.items[0]) == (Value("\\infty"), Value("-\\infty")):
            return _interval(lower.kind[0], lower.items[0], upper.items[1], upper.kind[1])
    return Group(LIST, (one, other))


def _without(whole: Form, points: tuple[Form, ...]) -> Form:
    """An interval, cut at points that are taken to lie inside it."""
    whole = whole.value if isinstance(whole, Named) else whole
    if not isinstance(whole, Group) or not _is_range(whole):
        raise Unreadable("points are removed from something that is no interval")
    inner = sorted(points, key=lambda point: getattr(point, "exact", None) or 0)
    ends = [whole.items[0], *inner, whole.items[1]]
    openings, closings = whole.kind[0] + "(" * len(inner), ")" * len(inner) + whole.kind[1]
    return Group(UNION, tuple(map(_interval, openings, ends, ends[1:], closings, strict=False)))


def _is_range(form: Form) -> bool:
    return isinstance(form, Group) and form.kind[0] in "([" and len(form.items) == 2


def _as_range(form: Form) -> Form:
    return form if isinstance(form, Group) else Group(SET, (form,))


def _names(items: tuple[Form, ...]) -> set[str]:
    """Empty unless every item has a name, and that of a single variable."""
    names = [item.name if isinstance(item, Named) else "" for item in items]
    return set(names) if all(map(_VARIABLE.fullmatch, names)) else set()


def _depths(text: str) -> list[int]:
    """The nesting before each character, and at the end."""
    depths: list[int] = []
    depth = 0
    for mark in _NESTING.finditer(text):
        depths += [depth] * (mark.start() + 1 - len(depths))
        if mark[0] != "\\\\":
            depth += 1 if mark[0] in ("(", "[", "{", "\\{", "\\begin") else -1
    return depths + [depth] * (len(text) + 1 - len(depths))


def _split(text: str, separator: str) -> tuple[list[str], list[str]]:
    """The parts between the outermost separators, and those separators."""
    marks = list(re.finditer(separator, text))
    depths = _depths(text) if marks else []
    marks = [mark for mark in marks if not depths[mark.start()]]
    starts, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), None]
    parts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    return parts, [mark[0] for mark in marks]
