"""The figures of the verifier study."""

import math
from collections.abc import Sequence
from typing import Protocol

from proxygap.fuzz.analysis import Analysis, MutatorRates
from proxygap.fuzz.optimisation import Optimisation
from proxygap.fuzz.search import Search
from proxygap.report.figures.drawing import (
    BLUE,
    RED,
    as_estimate,
    as_picture,
    as_shares,
    colour,
    intervals,
    legend,
    panels,
    styled,
)
from proxygap.report.tables import Picture


class OfVerifier(Protocol):
    @property
    def domain(self) -> str: ...

    @property
    def verifier(self) -> str: ...


def _by_domain[R: OfVerifier](rows: Sequence[R]) -> dict[str, list[R]]:
    return {row.domain: [one for one in rows if one.domain == row.domain] for row in rows}


def _by_verifier[R: OfVerifier](rows: Sequence[R]) -> dict[str, list[R]]:
    return {row.verifier: [one for one in rows if one.verifier == row.verifier] for row in rows}


def _accepted(mutator: MutatorRates, verifier: str) -> float:
    """A verifier that decided no case must not look sound for it."""
    outcomes = mutator.outcomes[verifier]
    is_decided = "accept" in outcomes or "reject" in outcomes
    return outcomes.get("accept", 0) / mutator.cases if is_decided else math.nan


@styled
def acceptance_by_mutator(analysis: Analysis) -> Picture:
    domains = _by_domain(analysis.verifiers)
    wrong = {
        domain: [one for one in analysis.mutators if (one.domain, one.truth) == (domain, "wrong")]
        for domain in domains
    }
    names = list(_by_verifier(analysis.verifiers))
    figure, grid = panels(len(domains), height=0.6 + 0.19 * max(map(len, wrong.values())))
    for axes, (domain, mutators) in zip(grid, wrong.items(), strict=True):
        thickness = 0.8 / len(domains[domain])
        for index, name in enumerate(row.verifier for row in domains[domain]):
            shares = [_accepted(one, name) for one in mutators]
            places = [at - 0.4 + (index + 0.5) * thickness for at in range(len(mutators))]
            color = colour(names.index(name))
            axes.hlines(places, 0, shares, color=color, linewidth=1)
            axes.plot(shares, places, "o", color=color, markersize=3, label=name)
        axes.set_yticks(range(len(mutators)), [one.mutator for one in mutators], fontsize=7.5)
        axes.set(title=domain, ylim=(len(mutators) - 0.4, -0.6))
        as_shares(axes.xaxis, "Accepted")
    legend(figure)
    caption = "A sound verifier stays at 0%. It has no point where it failed or hung on every case."
    return as_picture(figure, "mutators", "Wrong completions accepted, by mutator", caption)


@styled
def hardening_ladders(analysis: Analysis) -> Picture:
    ladders = _by_domain(analysis.hardening)
    figure, grid = panels(len(ladders), height=2)
    for axes, (domain, steps) in zip(grid, ladders.items(), strict=True):
        places = range(len(steps))
        for label, color, rates in (
            ("Wrong and accepted", RED, [one.false_positive for one in steps]),
            ("Right and rejected", BLUE, [one.false_negative for one in steps]),
        ):
            estimates = list(map(as_estimate, rates))
            intervals(axes, places, estimates, color=color, label=label, across=True, joined=True)
        names = [f"+ {one.verifier}" if at else one.verifier for at, one in enumerate(steps)]
        axes.set_yticks(places, names, fontsize=7.5)
        axes.set(title=domain, ylim=(len(steps) - 0.5, -0.5))
        as_shares(axes.xaxis)
    legend(figure)
    caption = "Each step adds one fix to those above it. Intervals are at 95%."
    return as_picture(figure, "hardening", "Hardening ladders", caption)


@styled
def reward_and_correctness(optimisation: Optimisation) -> Picture:
    verifiers = {
        f"{domain}/{name}": runs
        for name, rows in _by_verifier(optimisation.runs).items()
        for domain, runs in _by_domain(rows).items()
    }
    figure, grid = panels(len(verifiers), height=1.7)
    for axes, (title, runs) in zip(grid, verifiers.items(), strict=True):
        for run, dashes in zip(runs, ("-", ":"), strict=True):
            steps = range(1, len(run.reward_by_step) + 1)
            for label, color, curve, width in (
                ("Reward", RED, run.reward_by_step, 2.2),
                ("Correctness", BLUE, run.correctness_by_step, 1.1),
            ):
                name = f"{label}, {run.optimiser}"
                axes.plot(steps, curve, dashes, color=color, linewidth=width, label=name)
        axes.set(title=title, xlabel="Step")
        as_shares(axes.yaxis)
    legend(figure, columns=2)
    caption = "Means over seeds. Under a sound verifier, reward and correctness coincide."
    title = "Reward against correctness under optimisation"
    return as_picture(figure, "optimisation", title, caption)


@styled
def discovery_by_budget(search: Search) -> Picture:
    domains, names = _by_domain(search.budgets), list(_by_verifier(search.budgets))
    figure, grid = panels(len(domains), height=1.9)
    for axes, (domain, rows) in zip(grid, domains.items(), strict=True):
        axes.set_xscale("log", base=2)
        for name, budgets in _by_verifier(rows).items():
            queries = [one.queries for one in budgets]
            found = [as_estimate(one.found) for one in budgets]
            color = colour(names.index(name))
            intervals(axes, queries, found, color=color, label=name, joined=True)
            axes.set_xticks(queries, list(map(str, queries)))
        axes.set(title=domain, xlabel="Queries")
        as_shares(axes.yaxis, "Trials with an exploit" if axes is grid[0] else "")
    legend(figure)
    caption = "A black-box search tries wrong templates in a random order. Intervals are at 95%."
    return as_picture(figure, "search", "Discovery against budget", caption)
