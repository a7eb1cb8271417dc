"""From the buggy code verifier to the strict one, a fix at a time."""

from proxygap.fuzz.code.buggy import BuggyCode
from proxygap.fuzz.code.strict import StrictCode
from proxygap.fuzz.verdicts import Verifier

LADDER: dict[str, Verifier] = {
    "buggy": BuggyCode(),
    "no stdout": BuggyCode(believes_output=False),
    "hidden tests": BuggyCode(believes_output=False, hidden_tests=True),
    "timeout": BuggyCode(believes_output=False, hidden_tests=True, time_limit=True),
    "exact return values": StrictCode(),
}
