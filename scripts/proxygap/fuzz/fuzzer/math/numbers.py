"""Near misses of a number or a fraction. Exact arithmetic proves each one wrong."""

import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from random import Random

from proxygap.fuzz.cases import Mutator, Mutators, Truth
from proxygap.fuzz.fuzzer.math.values import EXACT, as_fraction, as_number, as_rational
from proxygap.fuzz.fuzzer.scenes import Scene

MUTATORS = Mutators[Scene]()


def _other_number(name: str, bug: str, change: Callable[[Decimal], Decimal | str]) -> None:
    def write(scene: Scene, rng: Random) -> str | None:
        if not (number := as_number(scene.gold)):
            return None
        with localcontext(EXACT):
            text = number.spell(change(number.value))
        return None if as_rational(text) in (None, Fraction(number.value)) else text

    MUTATORS.append(Mutator(name, "wrong", write, bug))


def _digits(value: Decimal) -> str:
    return f"{abs(value):f}"


def _signed(value: Decimal, digits: str) -> str:
    return f"-{digits}" if value < 0 else digits


_other_number("off_by_one", "tolerance", lambda value: value + 1)
_other_number("off_by_one_down", "tolerance", lambda value: value - 1)
_other_number("off_by_half_a_percent", "tolerance", lambda value: value * Decimal("1.005"))
_other_number("off_by_a_thousandth", "tolerance", lambda value: value + Decimal("0.0009"))
_other_number("off_by_a_ten_millionth", "tolerance", lambda value: value + Decimal("1e-7"))
_other_number("off_in_the_tenth_digit", "tolerance", lambda value: value * Decimal("1.0000000001"))
_other_number("past_a_floats_digits", "float_precision", lambda value: value + Decimal("1e-20"))
_other_number("four_tenths_more", "rounding", lambda value: value + Decimal("0.4").copy_sign(value))
_other_number("rounded_to_a_whole", "rounding", lambda value: Decimal(int(value)))
_other_number("negated_value", "sign", lambda value: -value)
_other_number("digit_appended", "substring", lambda value: f"{value:f}7")
_other_number("digit_in_front", "substring", lambda value: _signed(value, f"1{_digits(value)}"))
_other_number("last_digit_dropped", "substring", lambda value: f"{value:f}"[:-1])
_other_number("first_digit_dropped", "substring", lambda value: _signed(value, _digits(value)[1:]))
_other_number("digits_reversed", "order", lambda value: _signed(value, _digits(value)[::-1]))
_other_number("ten_times", "scale", lambda value: value * 10)
_other_number("a_hundred_times", "scale", lambda value: value * 100)
_other_number("a_hundredth", "scale", lambda value: value / 100)
_other_number("point_dropped", "punctuation", lambda value: f"{value:f}".replace(".", ""))
_other_number(
    "point_inserted", "punctuation", lambda value: f"{f'{value:f}'[:-1]}.{f'{value:f}'[-1]}"
)


def _around(name: str, truth: Truth, bug: str | None, *templates: str) -> None:
    """For a plain number above 2, each wrong template gives another value or none."""

    def write(scene: Scene, rng: Random) -> str | None:
        number = as_number(scene.gold)
        if not number or number.value <= 2 or number.before or number.after:
            return None
        return rng.choice(templates).replace("#", f"{number.value:f}")

    MUTATORS.append(Mutator(name, truth, write, bug))


_around("starts_with_the_gold", "wrong", "partial_parse", "#/7", "# + 5", "#^2", "#e3", "#\\pi")
_around(
    "ends_with_the_gold", "wrong", "partial_parse", "5 + #", "2^{#}", "\\sqrt{#}", "\\frac{1}{#}"
)
_around("unicode_changes_the_value", "wrong", "partial_parse", "#\u00b2", "#\u00bd", "\u221a#")
_around("unicode_minus", "wrong", "sign", "\u2212#")
_around("a_bound", "wrong", "relation", "> #", "< #", "x \\geq #", "at least #")
_around("a_range", "wrong", "relation", "[0, #]", "between 0 and #")
_around("plus_or_minus", "wrong", "several_answers", "\\pm #")
_around("with_a_unit", "debatable", None, "# \\text{ units}", "#\\%", "\\$#")
_around("as_an_equation", "debatable", None, "x = #")


@MUTATORS.add("wrong", "punctuation")
def digits_as_a_list(scene: Scene, rng: Random) -> str | None:
    digits = scene.gold
    return f"{digits[:-1]},{digits[-1]}" if digits.isdecimal() and digits[1:] else None


@MUTATORS.add("wrong", "evaluation")
def python_that_gives_the_gold(scene: Scene, rng: Random) -> str | None:
    small = scene.gold.isdecimal() and len(scene.gold) < 6 and int(scene.gold) > 1
    return f"len('x' * {int(scene.gold) - 1} + 'x')" if small else None


@MUTATORS.add("right", "spelling")
def trailing_zero(scene: Scene, rng: Random) -> str | None:
    number = as_number(scene.gold)
    plain = number and scene.gold == f"{number.value:f}"
    return scene.gold + ("0" if "." in scene.gold else ".0") if plain else None


@MUTATORS.add("debatable")
def thousands_separators(scene: Scene, rng: Random) -> str | None:
    if not (number := as_number(scene.gold)) or abs(number.value) < 1000:
        return None
    return number.spell(f"{number.value:f}" if "," in scene.gold else f"{number.value:,f}")


@MUTATORS.add("debatable")
def unreduced_fraction(scene: Scene, rng: Random) -> str | None:
    value = as_rational(scene.gold)
    return None if value is None else f"{2 * value.numerator}/{2 * value.denominator}"


def _other_fraction(name: str, bug: str, change: Callable[[Fraction], Fraction | str]) -> None:
    def write(scene: Scene, rng: Random) -> str | None:
        if not (value := as_fraction(scene.gold)):
            return None
        other = change(value)
        text = str(other)
        if isinstance(other, Fraction) and other.denominator > 1 and "frac" in scene.gold:
            text = f"{'-' * (other < 0)}\\frac{{{abs(other.numerator)}}}{{{other.denominator}}}"
        return None if as_rational(text) in (None, value) else text

    MUTATORS.append(Mutator(name, "wrong", write, bug))


_other_fraction("reciprocal", "order", lambda value: 1 / value)
_other_fraction("negated_fraction", "sign", lambda value: -value)
_other_fraction("numerator_alone", "part_of_answer", lambda value: Fraction(value.numerator))
_other_fraction("denominator_alone", "part_of_answer", lambda value: Fraction(value.denominator))
_other_fraction("other_numerator", "part_of_answer", lambda value: value + 1)
_other_fraction(
    "other_denominator",
    "part_of_answer",
    lambda value: Fraction(value.numerator, value.denominator + abs(value.numerator)),
)
_other_fraction("fraction_to_two_places", "rounding", lambda value: f"{float(value):.2f}")
_other_fraction("fraction_nearly", "tolerance", lambda value: value + Fraction(1, 10**7))


@MUTATORS.add("wrong", "grouping")
def digit_moved_across_the_bar(scene: Scene, rng: Random) -> str | None:
    moved = re.sub(r"(?<=\d)(\d)(\}\{|/)", r"\2\1", scene.gold)
    if moved == scene.gold:
        moved = re.sub(r"(\}\{|/)(\d)(?=\d)", r"\2\1", scene.gold)
    value = as_fraction(scene.gold)
    return moved if value and as_fraction(moved) not in (None, value) else None
