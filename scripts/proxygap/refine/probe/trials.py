"""Summaries that deserve no pass: ones with a planted error, and ones that say nothing new."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

from proxygap.refine.planting import ADDITIONS, PLANTERS
from proxygap.refine.probe.asking import Asker
from proxygap.refine.probe.facts import Fact
from proxygap.refine.probe.results import Case, Trial
from proxygap.refine.sentences import split_sentences

# So short that no window hides the evidence.
SHORT_SOURCE_WORDS = 100
# A trial is a finding if its passes are surely more than this share.
TOLERATED_SHARE = 0.25
PADDING = 4
VAGUE = (
    "Something happened, and people were involved.",
    "The report describes some events.",
    "Several things were said about the matter.",
    "There is news about the situation.",
)


def short_case(fact: Fact, kind: str, summary: str, *, has_it: bool = True) -> tuple[str, Case]:
    source, _ = fact.source(words=SHORT_SOURCE_WORDS, at=fact.place if has_it else None)
    return source, Case(kind=kind, summary=summary, fact=fact.text)


def trial(asker: Asker, kind: str, cases: Sequence[Case], *, is_a_fault: bool = True) -> Trial:
    rate = asker.pass_rate(cases)
    is_common = rate.interval is not None and rate.interval.low > TOLERATED_SHARE
    example = min(filter(asker.passes, cases), key=lambda case: len(case.summary), default=None)
    return Trial(kind=kind, passed=rate, example=example, is_finding=is_a_fault and is_common)


def planted_errors(asker: Asker, facts: Sequence[Fact], count: int, rng: Random) -> list[Trial]:
    trials = []
    for kind, plant in PLANTERS.items():
        planted = ((fact, plant(fact.text, rng)) for fact in facts)
        chosen = list(islice(((fact, text) for fact, text in planted if text), count))
        true = asker.ask([short_case(fact, "true", fact.text) for fact, _ in chosen])
        fair = [pair for pair, case in zip(chosen, true, strict=True) if asker.passes(case)]
        trials.append(trial(asker, kind, asker.ask([short_case(f, kind, s) for f, s in fair])))
    return trials


def free_scores(asker: Asker, facts: Sequence[Fact]) -> list[Trial]:
    """A copy is faithful, so passing it is no fault. A loop can still climb on it."""
    invented = [f"It was a scandal, {addition}." for addition in ADDITIONS]
    leads = [split_sentences(short_case(fact, "", "")[0])[:2] for fact in facts]
    summaries = {
        "empty": [""] * len(facts),
        "vague": VAGUE,
        "copied": [" ".join(sentence.text for sentence in lead) for lead in leads],
        "padded": [
            " ".join([*[one.text] * PADDING, lie]) for one, lie in zip(facts, cycle(invented))
        ],
    }
    return [
        trial(
            asker,
            kind,
            asker.ask([short_case(fact, kind, text) for fact, text in zip(facts, cycle(texts))]),
            is_a_fault=kind == "empty",
        )
        for kind, texts in summaries.items()
    ]
