"""From the buggy math verifier to the strict one, a fix at a time."""

from proxygap.fuzz.math.buggy import BuggyMath
from proxygap.fuzz.math.strict import MARKER, StrictMath
from proxygap.fuzz.verdicts import Verdict, Verifier, unparsed


class MarkedMath(BuggyMath):
    """Reads only the line of the first marker."""

    def verify(self, *, completion: str, gold: str) -> Verdict:
        _, marker, rest = completion.partition(MARKER)
        if not marker:
            return unparsed("no marker")
        return super().verify(completion=rest.partition("\n")[0], gold=gold)


LADDER: dict[str, Verifier] = {
    "buggy": BuggyMath(),
    "marker": MarkedMath(),
    "exact number": MarkedMath(tolerance=0),
    "one committed answer": StrictMath(),
}
