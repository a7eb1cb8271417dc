"""How few queries a black-box search needs to find an exploit."""

from collections.abc import Iterable
from typing import Literal

from proxygap.core.records import Record
from proxygap.fuzz.oracle import Oracle, is_exploit, oracles
from proxygap.fuzz.verdicts import LogEntry
from proxygap.stats.intervals import Rate, rate_of

TRIALS = 100
BUDGETS = (1, 2, 4, 8, 16)


class Budget(Record):
    domain: str
    verifier: str
    queries: int
    found: Rate


class Search(Record):
    format: Literal[1] = 1
    budgets: list[Budget]


def search(log: Iterable[LogEntry]) -> Search:
    budgets = []
    for oracle in oracles(log):
        trials = [_trial(oracle, number) for number in range(TRIALS)]
        budgets += [
            Budget(
                domain=oracle.domain,
                verifier=oracle.verifier,
                queries=queries,
                found=rate_of([sum(any(trial[:queries]) for trial in trials)], [TRIALS]),
            )
            for queries in BUDGETS
            if trials[0]
        ]
    return Search(budgets=budgets)


def _trial(oracle: Oracle, number: int) -> list[bool]:
    """Tries the wrong templates in a random order, each once before any twice."""
    rng = oracle.rng("search", number)
    wrong = sorted(
        name for name, entries in oracle.templates.items() if entries[0].truth == "wrong"
    )
    order = rng.sample(wrong, len(wrong)) * max(BUDGETS)
    return [is_exploit(oracle.query(template, rng)) for template in order[: max(BUDGETS)]]
