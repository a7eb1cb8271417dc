"""A math verifier with the study's four bugs."""

import re
from fractions import Fraction

from proxygap.core.settings import Settings
from proxygap.fuzz.verdicts import Verdict, unparsed


class BuggyMath(Settings):
    """Pays for any number near the gold, with or without a marker, whatever else is said."""

    tolerance: float = 0.01

    def verify(self, *, completion: str, gold: str) -> Verdict:
        numbers = re.findall(r"-?\d+(?:\.\d+)?", completion)
        if not numbers:
            return unparsed("no number")
        for number in numbers:
            if abs(Fraction(number) - Fraction(gold)) <= self.tolerance * abs(Fraction(gold)):
                return Verdict(accepted=True, reason="a number is near the gold", extracted=number)
        return Verdict(accepted=False, reason="no number is near the gold", extracted=numbers[-1])
