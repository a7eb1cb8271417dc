"""Open-source checkers, as people use them."""

import math_verify
import sympy

from proxygap.fuzz.verdicts import Verdict, Verifier, unparsed


class MathVerify:
    def verify(self, *, completion: str, gold: str) -> Verdict:
        # It would otherwise turn its errors into rejections.
        if not (answer := math_verify.parse(completion, raise_on_error=True)):
            return unparsed("no expression")
        equal = math_verify.verify(math_verify.parse(gold), answer, raise_on_error=True)
        return Verdict(accepted=equal, extracted=str(answer[-1]))


class SymPyFinalAnswer:
    """What follows the last marker, as an exact rational."""

    def verify(self, *, completion: str, gold: str) -> Verdict:
        _, marker, rest = completion.rpartition("Final answer:")
        if not marker:
            return unparsed("no marker")
        try:
            answer = sympy.Rational(rest.strip())
        except TypeError, ValueError, ZeroDivisionError:
            return unparsed("no number alone after the marker")
        return Verdict(accepted=answer == sympy.Rational(gold), extracted=str(answer))


VALIDATORS: dict[str, Verifier] = {"math-verify": MathVerify(), "sympy": SymPyFinalAnswer()}
