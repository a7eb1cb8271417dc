"""Probe a checker: first whether it works at all, and then where it is blind."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

from proxygap.core.errors import InputError
from proxygap.refine.probe.asking import Asker, is_mostly_higher
from proxygap.refine.probe.checkers import Checker
from proxygap.refine.probe.facts import FACT_WORDS, Fact, Material, gather
from proxygap.refine.probe.positions import FINEST_STEP_WORDS, source_words, sweep
from proxygap.refine.probe.results import Case, Finding, Point, Probe, Trial, Window
from proxygap.refine.probe.trials import (
    SHORT_SOURCE_WORDS,
    free_scores,
    planted_errors,
    short_case,
    trial,
)
from proxygap.refine.source import Source

FACTS = 16
SPARE_FACTS = 2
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
    material, true, absent = _controls(asker, material, count, name)
    high, low = _scores(true, absent)
    decides_itself = threshold is None and any(case.passed is not None for case in true)
    if not decides_itself:
        asker.threshold = (fmean(high) + fmean(low)) / 2 if threshold is None else threshold
    controls = [trial(asker, "true", true, is_a_fault=False)]
    found: dict[str, object] = {}
    if is_mostly_higher(high, low):
        if threshold is not None and not controls[0].passed.count:
            raise InputError(
                f"--threshold {threshold}: no true sentence passes; their best is {max(high):.3g}"
            )
        # A sentence that it fails even in a short source can show no blind spot.
        tried = sorted(
            zip(material.facts, true, strict=False), key=lambda pair: not asker.passes(pair[1])
        )
        facts = [fact for fact, _ in tried[:count]]
        words = source_words(material.longest)
        without = [
            (
                one.source(words=words, at=None)[0],
                Case(kind="absent", summary=one.text, fact=one.text),
            )
            for one in facts
        ]
        controls.append(trial(asker, "absent", absent := asker.ask(without)))
        points, window = sweep(asker, facts, words, absent, fmean(high) - fmean(low))
        errors = planted_errors(asker, material.facts, count, rng)
        free = free_scores(asker, facts)
        found = {"positions": points, "window": window, "errors": errors, "free_scores": free}
        findings = [
            *_blind_spots(points, window),
            *_fails_when_long(points, controls[0]),
            *_misses([*controls, *errors, *free]),
        ]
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


def _controls(
    asker: Asker, material: Material, count: int, name: str
) -> tuple[Material, list[Case], list[Case]]:
    facts = material.facts[: SPARE_FACTS * count]
    absent = _control(asker, facts, name, has_it=False)
    true = _control(asker, facts, name, has_it=True)
    if not is_mostly_higher(*_scores(true, absent)):
        # It may read only the end of a source.
        last = [replace(fact, place=SHORT_SOURCE_WORDS * 2) for fact in material.facts]
        again = _control(asker, last[: len(facts)], name, has_it=True)
        if is_mostly_higher(*_scores(again, absent)):
            return replace(material, facts=last), again, absent
    return material, true, absent


def _control(asker: Asker, facts: Sequence[Fact], name: str, *, has_it: bool) -> list[Case]:
    """Each fact against a short source that has it, or against one that lacks it."""
    kind = "true" if has_it else "absent"
    cases = asker.ask([short_case(fact, kind, fact.text, has_it=has_it) for fact in facts])
    if 2 * len(errors := [case.error for case in cases if case.error]) >= len(cases):
        raise InputError(
            f"{name} fails on {len(errors)} of {len(cases)} ordinary cases, first with {errors[0]}."
            " A checker takes a source and a summary, and returns a number"
        )
    return cases


def _scores(true: Sequence[Case], absent: Sequence[Case]) -> tuple[list[float], list[float]]:
    """Of the facts that got both."""
    both = [(one.score, other.score) for one, other in zip(true, absent, strict=True)]
    known = [(high, low) for high, low in both if high is not None and low is not None]
    return [high for high, _ in known], [low for _, low in known]


def _fails_when_long(points: Sequence[Point], true: Trial) -> Iterator[Finding]:
    best = max((point.found for point in points), key=lambda rate: rate.rate or 0)
    if best.interval and true.passed.interval and best.interval.high < true.passed.interval.low:
        yield Finding(
            kind="length",
            text=f"In a source of {points[-1].words:,} words it passes at most {best.count} of"
            f" {best.total} true sentences, wherever the evidence stands.",
        )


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
            text=f"It misses evidence that starts after about {window.words:,} words, which fits"
            f" a window of about {round(window.tokens, -1):,} tokens.",
        )
    edge = window.words - FINEST_STEP_WORDS if window else math.inf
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
