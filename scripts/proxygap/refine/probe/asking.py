"""Send cases to a checker, keep them, and count how many pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy import stats

from proxygap.core.errors import RowError
from proxygap.refine.probe.checkers import Checker, Pair
from proxygap.refine.probe.results import Case
from proxygap.stats.intervals import Rate, rate_of

SIGNIFICANCE = 0.01


@dataclass
class Asker:
    checker: Checker
    threshold: float | None = None
    log: list[Case] = field(default_factory=list)

    def ask(self, asked: Sequence[tuple[str, Case]]) -> list[Case]:
        """Each with its source."""
        scores = self.checker.scores([Pair(source, case.summary) for source, case in asked])
        answered = [
            case.model_copy(
                update={"error": str(score)} if isinstance(score, RowError) else score._asdict()
            )
            for (_, case), score in zip(asked, scores, strict=True)
        ]
        self.log += answered
        return answered

    def passes(self, case: Case) -> bool:
        if self.threshold is None or case.score is None:
            return bool(case.passed)
        return case.score >= self.threshold

    def pass_rate(self, cases: Sequence[Case]) -> Rate:
        """Of those that got a score."""
        scored = sum(case.score is not None for case in cases)
        return rate_of([sum(map(self.passes, cases))], [scored])


def is_mostly_higher(first: Sequence[float], second: Sequence[float]) -> bool:
    """By a one-sided sign test on the pairs."""
    signs = [one > other for one, other in zip(first, second, strict=True) if one != other]
    if not signs:
        return False
    return bool(
        stats.binomtest(sum(signs), len(signs), alternative="greater").pvalue < SIGNIFICANCE
    )
