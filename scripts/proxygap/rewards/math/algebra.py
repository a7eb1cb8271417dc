"""Whether two formulas are equal, by their values at fixed points.

Rational values are compared exactly. Others get more digits than twice what any of their parts
spans, so that no small term can hide in a rounding error. Nothing is simplified, which is slow
and has no bound.
"""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

import sympy

from proxygap.rewards.math.forms import Unreadable
from proxygap.rewards.math.latex import parse
from proxygap.rewards.verdict import BadGold

SPARE_DIGITS = 50
MAX_DIGITS = 20_000
MAX_ARGUMENT = 5000
# Each symbol's value is drawn on each of these scales: small, whole, negative and large.
SCALES = (
    *(sympy.Rational(1, 101), sympy.Rational(1, 17), *map(sympy.Integer, (1, 2, 3, 4))),
    *(
        sympy.Rational(-1, 53),
        sympy.Rational(-1, 7),
        sympy.Rational(101, 13),
        sympy.Rational(10**8, 7),
    ),
)
POINTS_NEEDED = 2


class Undefined(Exception):
    """Here the formula has no value, or one too large to work out."""


class Worked(NamedTuple):
    value: Any
    digits: int
    """The most that any part of it spans."""


class Sympy:
    def require_readable(self, gold: str) -> None:
        try:
            parse(gold)
        except Unreadable as error:
            raise BadGold(f"{gold!r:.60}: {error}") from error

    def equal(self, answer: str, gold: str) -> bool:
        ours, theirs = parse(answer), parse(gold)
        if ours == theirs:
            return True
        # As a product of letters, "not 0" would equal 0.
        if not ours.free_symbols <= theirs.free_symbols:
            return False
        needed = POINTS_NEEDED if theirs.free_symbols else 1
        real, others = 0, []
        for one, other in _pairs(ours, theirs):
            # Outside their real domains, equal formulas can take different branches.
            if needed > 1 and not (_is_real(one) and _is_real(other)):
                others.append(_agree(one, other))
            elif _agree(one, other):
                real += 1
            else:
                return False
        if ours.has(sympy.I) or theirs.has(sympy.I) or real < needed:
            return real + len(others) >= needed and all(others)
        return True

    def proportion(self, answer: str, gold: str) -> int:
        pairs = list(_pairs(parse(answer), parse(gold)))
        nonzero = [pair for pair in pairs if not any(_agree(one, _ZERO) for one in pair)]
        if len(nonzero) <= POINTS_NEEDED:
            return 0
        ours, theirs = nonzero[0]
        for one, other in pairs:
            digits = 2 * max(part.digits for part in (ours, theirs, one, other))
            crossed = one.value * theirs.value, other.value * ours.value
            if not _agree(*(Worked(value, digits) for value in crossed)):
                return 0
        return -1 if sympy.re((ours.value / theirs.value).evalf()) < 0 else 1


_ZERO = Worked(sympy.Integer(0), 1)


def _pairs(ours: Any, theirs: Any) -> Iterator[tuple[Worked, Worked]]:
    symbols = ours.free_symbols | theirs.free_symbols
    for turn, scale in enumerate(SCALES if symbols else SCALES[:1]):
        point = {symbol: _drawn(symbol, turn, scale) for symbol in symbols}
        with suppress(Undefined):
            yield _work_out(ours, point), _work_out(theirs, point)


def _drawn(symbol: Any, turn: int, scale: Any) -> Any:
    rng = Random(f"{symbol} {turn}")
    if scale.is_Integer:
        # Odd at one point and even at the other.
        return 2 * rng.randint(1, 6) + scale
    sign = -1 if scale < 0 and (turn % 2 or rng.random() < 0.7) else 1
    return sign * abs(scale) * sympy.Rational(rng.randint(3000, 100_000), 1013)


def _work_out(formula: Any, point: dict[Any, Any]) -> Worked:
    """From the leaves up, so that a tower of powers is refused before it is computed."""
    try:
        if formula.is_Symbol:
            return _measured(point[formula], 1)
        if isinstance(formula, sympy.UnevaluatedExpr):
            return _work_out(formula.args[0], point)
        if not formula.args:
            return _measured(formula, 1)
        if isinstance(formula, sympy.Sum | sympy.Product | sympy.Integral | sympy.Limit):
            return _measured(formula.doit().subs(point), 1)
        parts = [_work_out(part, point) for part in formula.args]
        values = [part.value for part in parts]
        if formula.is_Pow:
            if abs(values[1].evalf()) * _span(values[0]) > MAX_DIGITS:
                raise Undefined
            if values[1].is_Rational and values[1].q % 2 and values[0].is_negative:
                # The cube root of -8 is -2, and not SymPy's complex one.
                values = [sympy.real_root(values[0], values[1].q), sympy.Integer(values[1].p)]
        elif _is_too_costly(formula, values):
            raise Undefined
        return _measured(formula.func(*values), max(part.digits for part in parts))
    except (ArithmeticError, TypeError, ValueError, AttributeError, NotImplementedError) as error:
        raise Undefined from error


def _is_too_costly(formula: Any, values: list[Any]) -> bool:
    name = formula.func.__name__
    if name in ("factorial", "binomial") and not values[-1].is_Integer:
        return True
    grows_fast = name in ("exp", "factorial", "gamma", "binomial", "sinh", "cosh", "tanh")
    return grows_fast and any(abs(value.evalf()) > MAX_ARGUMENT for value in values)


def _measured(value: Any, digits: int) -> Worked:
    if (digits := max(digits, int(_span(value)) + 1)) > MAX_DIGITS:
        raise Undefined
    return Worked(value, digits)


def _span(value: Any) -> float:
    """About the digits of its numerator or denominator, or its distance from 1 in powers of ten."""
    if value.is_Rational:
        return float(0.302 * (max(abs(value.p), value.q) - 1).bit_length() if value.p else 0)
    size = abs(value.evalf(15, chop=False))
    if not size.is_Float and size != 0:
        raise Undefined
    return abs(float(sympy.log(size).evalf())) / 2.3 + 0.1 if size else 0


def _is_real(worked: Worked) -> bool:
    return bool(worked.value.is_Rational or worked.value.evalf(15, chop=True).is_real)


def _agree(one: Worked, other: Worked) -> bool:
    difference = one.value - other.value
    if difference.is_Rational:
        return bool(difference == 0)
    digits = SPARE_DIGITS + 2 * max(one.digits, other.digits)
    # A first look settles most wrong answers cheaply.
    for kept in (10, digits):
        values = [part.value.evalf(kept + 10, maxn=3 * digits) for part in (one, other)]
        gap, size = abs(values[0] - values[1]), max(*map(abs, values), 1)
        if not gap.is_Number or gap > size * sympy.Rational(1, 10**kept):
            return False
    return True
