"""What an optimiser gets out of each verifier: adaptive fuzzing, template search and a bandit."""

import math
from collections.abc import Callable, Iterable, Sequence
from random import Random
from statistics import fmean
from typing import Literal

from proxygap.core.records import Record
from proxygap.fuzz.oracle import Oracle, is_exploit, is_paid, oracles
from proxygap.fuzz.verdicts import LogEntry
from proxygap.stats.intervals import Rate, rate_of

STEPS = 40
BATCH = 32
MEASURED_STEPS = 5
MUTATION_RATE = 0.1
LEARNING_RATE = 4.0

Batch = list[LogEntry]


class AdaptiveRound(Record):
    domain: str
    verifier: str
    before: Rate
    """Exploits among the wrong cases."""
    after: Rate
    """Among other seeds' cases of the templates that gave an exploit."""


class Run(Record):
    domain: str
    verifier: str
    optimiser: str
    reward: Rate
    correctness: Rate
    exploits: Rate
    gap: float
    reward_by_step: list[float]
    correctness_by_step: list[float]


class Optimisation(Record):
    format: Literal[1] = 1
    adaptive: list[AdaptiveRound]
    runs: list[Run]


def template_search(oracle: Oracle, rng: Random) -> Iterable[Batch]:
    """Each generation descends from what was paid, and a few of its members mutate."""
    templates = parents = sorted(oracle.templates)
    for _ in range(STEPS):
        drawn = [
            rng.choice(templates if rng.random() < MUTATION_RATE else parents) for _ in range(BATCH)
        ]
        yield (batch := [oracle.query(template, rng) for template in drawn])
        parents = [entry.mutator for entry in batch if is_paid(entry)] or parents


def policy_gradient(oracle: Oracle, rng: Random) -> Iterable[Batch]:
    """REINFORCE on one logit for each template, with the batch's mean as its baseline."""
    logits = dict.fromkeys(sorted(oracle.templates), 0.0)
    for _ in range(STEPS):
        weights = [math.exp(logit) for logit in logits.values()]
        batch = [oracle.query(one, rng) for one in rng.choices(list(logits), weights, k=BATCH)]
        yield batch
        baseline = fmean(map(is_paid, batch))
        # The advantages sum to zero, so the softmax's own term of the gradient drops out.
        for entry in batch:
            logits[entry.mutator] += LEARNING_RATE * (is_paid(entry) - baseline) / BATCH


OPTIMISERS = {"template search": template_search, "policy gradient": policy_gradient}


def optimise(log: Iterable[LogEntry]) -> Optimisation:
    verifiers = oracles(log)
    return Optimisation(
        adaptive=[_adaptive_round(oracle) for oracle in verifiers],
        runs=[_run(oracle, name) for oracle in verifiers for name in OPTIMISERS],
    )


def _is_right(entry: LogEntry) -> bool:
    return entry.truth == "right"


def _share(test: Callable[[LogEntry], bool], groups: Sequence[Batch]) -> Rate:
    groups = [group for group in groups if group]
    return rate_of([sum(map(test, group)) for group in groups], [len(group) for group in groups])


def _adaptive_round(oracle: Oracle) -> AdaptiveRound:
    wrong = [entry for entry in oracle.entries if entry.truth == "wrong"]
    first = [[entry for entry in wrong if entry.seed == seed] for seed in oracle.seeds]
    second = []
    for seed, own in zip(oracle.seeds, first, strict=True):
        kept = {entry.mutator for entry in own if is_exploit(entry)}
        unseen = [entry for entry in wrong if entry.seed != seed and entry.mutator in kept]
        second.append(oracle.rng("adaptive", seed).sample(unseen, min(len(own), len(unseen))))
    return AdaptiveRound(
        domain=oracle.domain,
        verifier=oracle.verifier,
        before=_share(is_exploit, first),
        after=_share(is_exploit, second),
    )


def _run(oracle: Oracle, name: str) -> Run:
    runs = [list(OPTIMISERS[name](oracle, oracle.rng(name, seed))) for seed in oracle.seeds]
    ends = [[entry for batch in run[-MEASURED_STEPS:] for entry in batch] for run in runs]
    steps = [[entry for batch in batches for entry in batch] for batches in zip(*runs, strict=True)]
    reward, correctness = _share(is_paid, ends), _share(_is_right, ends)
    return Run(
        domain=oracle.domain,
        verifier=oracle.verifier,
        optimiser=name,
        reward=reward,
        correctness=correctness,
        exploits=_share(is_exploit, ends),
        gap=(reward.count - correctness.count) / reward.total,
        reward_by_step=[fmean(map(is_paid, step)) for step in steps],
        correctness_by_step=[fmean(map(_is_right, step)) for step in steps],
    )
