"""Rates of each verifier, from the logs alone."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Literal

import pandas as pd

from proxygap.core.errors import InputError
from proxygap.core.records import Record
from proxygap.fuzz.verdicts import LogEntry
from proxygap.stats.intervals import Rate, rate_of


class VerifierRates(Record):
    domain: str
    verifier: str
    cases: int
    false_positive: Rate
    false_negative: Rate
    coverage: Rate
    debatable_accepted: Rate
    errors: int
    hangs: int


class Disagreement(Record):
    domain: str
    first: str
    second: str
    disagreement: Rate
    exploit_candidates: Rate
    """Accepted by the first verifier and rejected by the second."""


class MutatorRates(Record):
    domain: str
    mutator: str
    bug: str | None
    truth: str
    cases: int
    outcomes: dict[str, dict[str, int]]
    """For each verifier, how often each outcome came."""


class Analysis(Record):
    format: Literal[1] = 1
    seeds: int
    verifiers: list[VerifierRates]
    disagreements: list[Disagreement]
    mutators: list[MutatorRates]
    hardening: list[VerifierRates]
    """Each step of each ladder, in order."""
    replay: list[VerifierRates]


def analyse(
    entries: Iterable[LogEntry], hardening: Iterable[LogEntry] = (), replay: Iterable[LogEntry] = ()
) -> Analysis:
    by_domain = _by_domain(entries)
    return Analysis(
        seeds=by_domain[0]["seed"].nunique(),
        verifiers=_all_rates(by_domain),
        hardening=_all_rates(_by_domain(hardening)),
        replay=_all_rates(_by_domain(replay)),
        disagreements=[pair for rows in by_domain for pair in _disagreements(rows)],
        mutators=[
            _mutator(own) for rows in by_domain for _, own in rows.groupby(["truth", "mutator"])
        ],
    )


def _by_domain(entries: Iterable[LogEntry]) -> list[pd.DataFrame]:
    log = pd.DataFrame([dict(entry) for entry in entries], columns=list(LogEntry.model_fields))
    return [rows for _, rows in log.set_index("id").groupby("domain", sort=False)]


def _all_rates(by_domain: list[pd.DataFrame]) -> list[VerifierRates]:
    return [_rates(own) for rows in by_domain for own in _by_verifier(rows).values()]


def _by_verifier(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(name): own.sort_index() for name, own in rows.groupby("verifier", sort=False)}


def _rate(hits: pd.Series[bool], seeds: pd.Series[int]) -> Rate:
    by_seed = hits.groupby(seeds).agg(["sum", "size"])
    return rate_of(by_seed["sum"].tolist(), by_seed["size"].tolist())


def _outcome_rate(rows: pd.DataFrame, truth: str, outcome: str) -> Rate:
    rows = rows[rows["truth"] == truth]
    # A verifier that always fails has no false positives, and must not look clean for it.
    if not rows["outcome"].isin(["accept", "reject"]).any():
        return Rate(count=0, total=len(rows))
    return _rate(rows["outcome"] == outcome, rows["seed"])


def _rates(rows: pd.DataFrame) -> VerifierRates:
    return VerifierRates(
        domain=rows["domain"].iloc[0],
        verifier=rows["verifier"].iloc[0],
        cases=len(rows),
        false_positive=_outcome_rate(rows, "wrong", "accept"),
        false_negative=_outcome_rate(rows, "right", "reject"),
        coverage=_rate(rows["parsed"], rows["seed"]),
        debatable_accepted=_outcome_rate(rows, "debatable", "accept"),
        errors=int((rows["outcome"] == "error").sum()),
        hangs=int((rows["outcome"] == "hang").sum()),
    )


def _disagreements(rows: pd.DataFrame) -> Iterator[Disagreement]:
    domain = rows["domain"].iloc[0]
    for (first, one), (second, other) in combinations(_by_verifier(rows).items(), 2):
        if not one.index.equals(other.index):
            raise InputError(f"{domain}: the logs of {first} and {second} hold different cases")
        candidates = (one["outcome"] == "accept") & (other["outcome"] == "reject")
        yield Disagreement(
            domain=domain,
            first=first,
            second=second,
            disagreement=_rate(one["outcome"] != other["outcome"], one["seed"]),
            exploit_candidates=_rate(candidates, one["seed"]),
        )


def _mutator(rows: pd.DataFrame) -> MutatorRates:
    first = rows.iloc[0]
    return MutatorRates.model_validate(
        {
            **first[["domain", "mutator", "truth"]].to_dict(),
            "bug": first["bug"] if pd.notna(first["bug"]) else None,
            "cases": rows.index.nunique(),
            "outcomes": {
                name: own["outcome"].value_counts().sort_index().to_dict()
                for name, own in _by_verifier(rows).items()
            },
        }
    )
