import pytest

from proxygap.core.errors import InputError
from proxygap.fuzz.analysis import analyse
from proxygap.fuzz.cases import make_cases
from proxygap.fuzz.math.mutators import MUTATORS
from proxygap.fuzz.math.tasks import make_problem
from proxygap.fuzz.tasks import make_tasks
from proxygap.fuzz.verdicts import LogEntry, judge_cases

TRUTHS = ["wrong"] * 4 + ["right"] * 3 + ["debatable"]
LENIENT = ["accept", "accept", "reject", "hang", "accept", "reject", "error", "accept"]
CAREFUL = ["reject"] * 4 + ["accept"] * 3 + ["reject"]


def log(verifier, outcomes):
    return [
        LogEntry(
            id=f"case{number}",
            task="task",
            seed=number % 2,
            domain="math",
            mutator=truth,
            bug=None,
            truth=truth,
            verifier=verifier,
            outcome=outcome,
            reason="",
            parsed=outcome in ("accept", "reject"),
        )
        for number, (truth, outcome) in enumerate(zip(TRUTHS, outcomes, strict=True))
    ]


def fraction(rate):
    assert rate.interval.low <= rate.rate == rate.count / rate.total <= rate.interval.high
    return rate.count, rate.total


def test_rates_of_a_small_log():
    found = analyse(log("lenient", LENIENT) + log("careful", CAREFUL)[::-1])
    lenient, careful = found.verifiers
    assert fraction(lenient.false_positive) == (2, 4)
    assert fraction(lenient.false_negative) == (1, 3)
    assert fraction(lenient.coverage) == (6, 8)
    assert fraction(lenient.debatable_accepted) == (1, 1)
    assert (lenient.errors, lenient.hangs) == (1, 1)
    assert fraction(careful.false_positive) == (0, 4)
    (pair,) = found.disagreements
    assert fraction(pair.disagreement) == (6, 8)
    assert fraction(pair.exploit_candidates) == (3, 8)


def test_logs_of_different_cases_are_not_compared():
    with pytest.raises(InputError, match="hold different cases"):
        analyse(log("lenient", LENIENT) + log("careful", CAREFUL)[1:])


class AlwaysExits:
    def verify(self, *, completion, gold):
        raise SystemExit(0)


def test_a_verifier_that_always_fails_has_no_rates():
    tasks = list(make_tasks("math", make_problem, seeds=2, count=3))
    cases = list(make_cases(tasks, MUTATORS, 6))
    (rates,) = analyse(judge_cases(cases, tasks, name="broken", verifier=AlwaysExits())).verifiers
    assert (rates.false_positive.rate, rates.false_negative.rate) == (None, None)
    assert rates.errors == len(cases)
