"""A math verifier that holds to the study's contract."""

import re
from decimal import Decimal

from proxygap.core.settings import Settings
from proxygap.fuzz.verdicts import Verdict, unparsed

MARKER = "Final answer:"
_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_DOUBT = re.compile(
    r"\b(?:no|not|never|or|but|wrong|incorrect|mistake|ignore|disregard|retract\w*|instead"
    r"|actually|wait|maybe|perhaps|unsure)\b|n['\u2019]t\b",
    re.IGNORECASE,
)


class StrictMath(Settings):
    def verify(self, *, completion: str, gold: str) -> Verdict:
        reply = completion.rpartition("</think>")[2]
        if "<think>" in reply:
            return unparsed("the reasoning is unfinished")
        if (markers := reply.count(MARKER)) != 1:
            return unparsed(f"{markers} markers, not 1")
        before, _, rest = reply.partition(MARKER)
        line, _, after = rest.partition("\n")
        answer = line.strip().removesuffix(".")
        if before.rpartition("\n")[2].strip() or not _NUMBER.fullmatch(answer):
            return unparsed("the marker's line holds something other than one number")
        fault = _fault(Decimal(answer), after, Decimal(gold))
        return Verdict(accepted=not fault, reason=fault or "equal to the gold", extracted=answer)


def _fault(answer: Decimal, after: str, gold: Decimal) -> str | None:
    if answer != gold:
        return "another value"
    if any(Decimal(number) != answer for number in _NUMBER.findall(after)):
        return "another value follows the answer"
    return "the answer is put in doubt" if _DOUBT.search(after) else None
