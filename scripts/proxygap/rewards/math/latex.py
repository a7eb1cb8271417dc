"""math-verify's parser for one formula, with the places mended where it loses a value."""

import re
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any

import sympy
from antlr4 import PredictionMode
from latex2sympy2_extended.latex2sympy2 import ConversionConfig, _Latex2Sympy
from sympy.core.function import AppliedUndef

from proxygap.rewards.math.forms import Unreadable
from proxygap.rewards.math.quantities import exact_value

MAX_EXPONENT_DIGITS = 4
_MIXED_NUMBER = re.compile(r"(?<![\w.^}])(\d+)(\\frac\{\d+\}\{\d+\})")
_SPLIT_NUMBER = re.compile(r"(?<![\^_])\d[ ,]\d|\.\d*\.")
# The parser evaluates or skips these, so that what is left could equal anything.
_UNSOUND = re.compile(r"\\(?:operatorname|variable|approx|xrightarrow)|['\"#]|\^\{?T")
_LETTER = re.compile(r"\\[a-zA-Z]+|([a-zA-Z])(?=\()|(d)(?= ?[a-zA-Z]|\\)")
FUNCTION_NAMES = "fghFGHP"


class _Exact(_Latex2Sympy):  # type: ignore[misc]
    is_quick = True

    def create_parser(self, latex_str: str) -> Any:
        parser = super().create_parser(latex_str)
        if self.is_quick:
            parser._interp.predictionMode = PredictionMode.SLL
        return parser

    def parse(self, latex_str: str) -> Any:
        """ANTLR's two stages: what its quick mode can parse at all, it parses as the full one."""
        with suppress(Exception):
            return super().parse(latex_str)
        self.is_quick = False
        return super().parse(latex_str)

    def parse_number(self, text: str) -> Any:
        if "," in text or len(text.lower().partition("e")[2].lstrip("+-")) > MAX_EXPONENT_DIGITS:
            raise ValueError("no plain number")
        return sympy.Rational(text)

    def convert_atom(self, atom: Any) -> Any:
        if (number := atom.number_subexpr()) and number.subexpr():
            raise ValueError("a numeral's base would be dropped")
        return super().convert_atom(atom)

    def convert_postfix_list(self, arr: Any, i: int = 0) -> Any:
        """The original reads 2(3) as the mixed number 5."""
        factors = [self.convert_postfix(one) for one in arr[i:]]
        if any(isinstance(factor, list) for factor in factors):
            return super().convert_postfix_list(arr, i)
        return reduce(self.mul_flat, factors)

    def convert_binom(self, binom: Any) -> Any:
        top, bottom = self.convert_expr(binom.upper), self.convert_expr(binom.lower)
        return sympy.binomial(top, bottom, evaluate=False)


@lru_cache(maxsize=2048)
def parse(text: str) -> Any:
    if (value := exact_value(text)) is not None:
        return sympy.Rational(value)
    if _SPLIT_NUMBER.search(text) or _UNSOUND.search(text):
        raise Unreadable("it is no formula")
    source = _LETTER.sub(_as_factor, text) if "\\int" not in text else text
    source = _MIXED_NUMBER.sub(r"(\1+\2)", source).replace("\u00b0", "^\\circ ")
    parser = _Exact(convert_degrees=True, config=ConversionConfig(lowercase_symbols=False))
    try:
        formula = parser.parse(source)
        if not isinstance(formula, sympy.Expr) or formula.is_Matrix:
            raise TypeError("no single value")
    except Exception as error:  # The parser raises plain Exception.
        raise Unreadable("math-verify's parser finds no formula in it") from error
    with sympy.evaluate(False):
        return formula.xreplace({sympy.Symbol("i"): sympy.I}).replace(
            lambda part: isinstance(part, AppliedUndef), _as_unknown
        )


def _as_factor(found: re.Match[str]) -> str:
    """Or else x(x+1) is read as a function of x+1, and the dx in "cdx" as one symbol."""
    letter = found[1] or found[2]
    return f"{{{letter}}}" if letter and letter not in FUNCTION_NAMES else found[0]


def _as_unknown(call: Any) -> Any:
    return sympy.Symbol(str(call))
