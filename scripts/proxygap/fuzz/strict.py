"""What the strict verifiers share: a verdict of `proxygap.rewards`, as the study logs it."""

from proxygap.fuzz.verdicts import Verdict
from proxygap.rewards import verdict


def as_logged(given: verdict.Verdict) -> Verdict:
    if given.outcome == "error":
        raise ValueError(given.reason)
    return Verdict(
        accepted=given.correct,
        reason=given.reason,
        parsed=given.outcome != "no_answer",
        extracted=given.answer,
    )
