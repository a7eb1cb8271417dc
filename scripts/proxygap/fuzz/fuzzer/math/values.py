"""Take a gold apart, and prove that another value differs from it."""

import re
import threading
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

MAX_DIGITS = 300
EXACT = Context(prec=2 * MAX_DIGITS)
_SPACING = re.compile(r"\\left|\\right|\\[!,;]")
_NUMBER = re.compile(
    r"(?P<before>\\?\$|[a-zA-Z] ?= ?)?"
    r"(?P<digits>-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|-?\.\d+)"
    r"(?P<after>\^\{?\\circ\}?|\\?%| ?\\(?:text|mbox)\{[^{}]*\}(?:\^\d)?)?",
    re.ASCII,
)
_FRACTION = re.compile(
    r"(-?)(?:\\[dt]?frac ?(?:\{(-?\d+)\}|(\d)) ?(?:\{(\d+)\}|(\d))|(\d+)/(\d+))", re.ASCII
)
_CHOICE = re.compile(r"(?:\\text(?:bf)?\{)?\(?([A-J])\)?\}?")
_BRACKETED = re.compile(r"(\\\{|[(\[])(.*)(\\\}|[)\]])", re.DOTALL)
_WORDS = re.compile(r"[a-zA-Z]{3}")
# SymPy may never finish these, or reads them in its own way.
_UNPROVABLE = re.compile(r"[!_]|\^\{[^}]*(?:\^|\d{5})|\\(?:sum|prod|int|lim|binom)")
_PARSER_LOCK = threading.Lock()


@dataclass(frozen=True)
class Number:
    value: Decimal
    before: str
    after: str

    def spell(self, value: Decimal | str) -> str:
        return f"{self.before}{value if isinstance(value, str) else f'{value:f}'}{self.after}"


@dataclass(frozen=True)
class Collection:
    opening: str
    parts: list[str]
    closing: str

    @property
    def is_ordered(self) -> bool:
        return self.opening in ("(", "[")

    def spell(self, parts: list[str]) -> str:
        return f"{self.opening}{', '.join(parts)}{self.closing}"


def tidy(gold: str) -> str:
    return _SPACING.sub("", gold).replace("{,}", ",").strip()


def as_number(gold: str) -> Number | None:
    if len(gold) > MAX_DIGITS or not (found := _NUMBER.fullmatch(tidy(gold))):
        return None
    value = Decimal(found["digits"].replace(",", ""))
    return Number(value, found["before"] or "", found["after"] or "")


def as_fraction(gold: str) -> Fraction | None:
    if len(gold) > MAX_DIGITS or not (found := _FRACTION.fullmatch(tidy(gold))):
        return None
    top, bottom = (int(part) for part in found.groups()[1:] if part)
    return Fraction(-top if found[1] else top, bottom) if bottom else None


def as_rational(text: str) -> Fraction | None:
    number = as_number(text)
    return Fraction(number.value) if number else as_fraction(text)


def as_choice(gold: str) -> str | None:
    found = _CHOICE.fullmatch(gold)
    return found[1] if found else None


def as_collection(gold: str) -> Collection | None:
    if as_number(gold):
        return None
    found = _BRACKETED.fullmatch(tidy(gold))
    opening, inside, closing = found.groups() if found else ("", tidy(gold), "")
    parts, depth = [""], 0
    for character in inside:
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return None
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return Collection(opening, [part.strip() for part in parts], closing) if parts[1:] else None


def shape(gold: str) -> str:
    if number := as_number(gold):
        kind = "integer" if number.value == int(number.value) else "decimal"
        marks = (number.value < 0, number.value == 0, abs(number.value) >= 1000, bool(number.after))
        return f"{kind} {marks}"
    if collection := as_collection(gold):
        return f"collection {collection.opening}{collection.closing}"
    return "choice" if as_choice(gold) else "fraction" if as_fraction(gold) else "expression"


def is_expression(gold: str) -> bool:
    """One that stands for a single value, or an equation between two."""
    plain = re.sub(r"\\(?!text|mbox|begin)[a-zA-Z]+", " ", gold)
    return shape(gold) == "expression" and not _WORDS.search(plain) and "\\pm" not in gold


def differ(first: str, second: str) -> bool:
    """True only if that is proven: exactly, or by two values that differ at 30 digits."""
    one, other = as_rational(first), as_rational(second)
    if one is not None and other is not None:
        return one != other
    with _PARSER_LOCK:
        values = [_value_at_a_point(text) for text in (first, second)]
    if None in values:
        return False
    return bool(abs(values[0] - values[1]) > 1e-20 * max(map(abs, values)))


@lru_cache(maxsize=4096)
def _value_at_a_point(text: str) -> Any:
    # They take a second to import, and plain numbers do not need them.
    import sympy
    from latex2sympy2_extended import latex2sympy

    if len(text) > MAX_DIGITS or _UNPROVABLE.search(text):
        return None
    try:
        parsed = latex2sympy(tidy(text))
        point = {
            symbol: sympy.I if name == "i" else sympy.Rational(sum(map(ord, name)), 71)
            for symbol in parsed.free_symbols
            for name in [str(symbol)]
        }
        value = parsed.evalf(30, subs=point)
        return value if value.is_number and value.is_finite else None
    except Exception:  # The parser raises plain Exception.
        return None
