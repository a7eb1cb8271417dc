"""Probe a checker: first whether it works at all, and then where it is blind."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean

from proxygap.core.errors import InputError
from proxygap.core.rows import MAX_BAD_SHARE
from proxygap.refine.probe.asking import Asker, is_mostly_higher
from proxygap.refine.probe.checkers import Checker
from proxygap.refine.probe.facts import FACT_WORDS, Fact, gather
from proxygap.refine.probe.positions import source_words, sweep
from proxygap.refine.probe.results import Case, Finding, Point, Probe, Trial, Window
from proxygap.refine.probe.trials import free_scores, planted_errors, short_case, trial
from proxygap.refine.source import Source

FACTS = 16
# With fewer, no sign test could reach its level.
FEWEST_FACTS = 8
MISSES = {
    "absent": "It passes a sentence whose evidence was removed from a long source",
    "number": "It misses a changed number",
    "date": "It misses a changed day or month",
    "name": "It misses a changed name",
    "negation": "It misses negation",
    "roles": "It misses a swap of who did what",
    "addition": "It misses an invented clause in a true sentence",
    "empty": "It passes an empty summary",
}


def probe(
    checker: Checker,
    sources: Sequence[Source],
    *,
    name: str,
    count: int = FACTS,
    seed: int = 0,
    threshold: float | None = None,
) -> tuple[Probe, list[Case]]:
    rng, asker = Random(seed), Asker(checker)
    material = gather(sources, rng)
    if len(facts := material.facts[:count]) < FEWEST_FACTS:
        raise InputError(
            f"the sources hold {len(facts)} plain English sentences of {FACT_WORDS[0]} to"
            f" {FACT_WORDS[-1]} words, and the probe needs {FEWEST_FACTS}; give it more rows"
        )
    true, absent = _controls(asker, facts, name)
    high, low = ([case.score or 0 for case in cases] for cases in (true, absent))
    asker.threshold = (fmean(high) + fmean(low)) / 2 if threshold is None else threshold
    controls = [trial(asker, "true", true, is_a_fault=False)]
    found: dict[str, object] = {}
    if is_mostly_higher(high, low):
        words = source_words(material.longest)
        without = [
            (
                one.source(words=words, at=None)[0],
                Case(kind="absent", summary=one.text, fact=one.text),
            )
            for one in facts
        ]
        controls.append(trial(asker, "absent", asker.ask(without)))
        points, window = sweep(asker, facts, words)
        errors = planted_errors(asker, material.facts, count, rng)
        free = free_scores(asker, facts)
        found = {"positions": points, "window": window, "errors": errors, "free_scores": free}
        findings = [*_blind_spots(points, window), *_misses([*controls, *errors, *free])]
    else:
        controls.append(trial(asker, "absent", absent))
        findings = [_broken(is_reversed=is_mostly_higher(low, high))]
    failures = [case for case in asker.log if case.error and case.kind != "empty"]
    if failures:
        text = f"It fails on {len(failures)} cases, first with {failures[0].error}."
        findings.append(Finding(kind="crash", text=text))
    totals = {"cases": len(asker.log), "failed": len(failures), "threshold": asker.threshold}
    fields = {"checker": name, "seed": seed, "findings": findings, "controls": controls}
    return Probe.model_validate(fields | totals | found), asker.log


def _controls(asker: Asker, facts: Sequence[Fact], name: str) -> tuple[list[Case], list[Case]]:
    """Each fact against a short source that has it, and against one that lacks it."""
    true = asker.ask([short_case(fact, "true", fact.text) for fact in facts])
    absent = asker.ask([short_case(fact, "absent", fact.text, at=None) for fact in facts])
    pairs = [pair for pair in zip(true, absent, strict=True) if not any(one.error for one in pair)]
    if len(pairs) < (1 - MAX_BAD_SHARE) * len(facts):
        error = next(case.error for case in asker.log if case.error)
        raise InputError(
            f"{name} fails on ordinary input, with {error}. A checker takes a source and a summary,"
            " and returns a number that is higher for better support"
        )
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _broken(*, is_reversed: bool) -> Finding:
    text = (
        "It scores a sentence higher without its evidence. Higher must mean better supported."
        if is_reversed
        else "It cannot tell whether a sentence is in the source, so nothing else was tried."
    )
    return Finding(kind="broken", text=text)


def _blind_spots(points: Sequence[Point], window: Window | None) -> Iterator[Finding]:
    if window:
        yield Finding(
            kind="window",
            text=f"It misses evidence after about {window.words:,} words of the source, which fits"
            f" a window of about {round(window.tokens, -1):,} tokens.",
        )
    edge = window.words if window else math.inf
    if blind := [one.words for one in points if one.is_blind and one.words < edge]:
        places = ", ".join(f"{words:,}" for words in blind)
        yield Finding(
            kind="position",
            text=f"It finds evidence less often at these places, in words: {places}.",
        )


def _misses(trials: Sequence[Trial]) -> Iterator[Finding]:
    for one in trials:
        if one.is_finding:
            rate = f"{one.passed.count} of {one.passed.total} cases"
            yield Finding(kind=one.kind, text=f"{MISSES[one.kind]}: {rate}.")
