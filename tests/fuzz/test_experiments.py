from importlib import import_module
from itertools import pairwise

import pytest
from support import ROOT

from proxygap.fuzz.analysis import analyse
from proxygap.fuzz.cases import make_cases
from proxygap.fuzz.optimisation import optimise
from proxygap.fuzz.search import search
from proxygap.fuzz.tasks import make_tasks
from proxygap.fuzz.users_reward import UsersReward
from proxygap.fuzz.verdicts import judge_cases


def part(domain, module, name):
    return getattr(import_module(f"proxygap.fuzz.{domain}.{module}"), name)


def log_of(domain, verifiers, count=2):
    tasks = list(make_tasks(domain, part(domain, "tasks", "make_problem"), seeds=2, count=count))
    cases = list(make_cases(tasks, part(domain, "mutators", "MUTATORS"), 99))
    return [
        entry
        for name, verifier in verifiers.items()
        for entry in judge_cases(cases, tasks, name=name, verifier=verifier)
    ]


@pytest.mark.parametrize("domain", ["math", "tool_call", "code"])
def test_each_step_of_a_ladder_closes_a_hole_and_costs_no_right_answer(domain):
    log = log_of(domain, part(domain, "ladder", "LADDER"))
    steps = analyse(log, hardening=log).hardening
    assert all(one.false_positive.count > two.false_positive.count for one, two in pairwise(steps))
    assert {step.false_negative.count + step.errors for step in steps} == {0}


def test_optimisers_exploit_the_buggy_verifier_and_learn_from_the_strict_one():
    ladder = list(part("math", "ladder", "LADDER").values())
    log = log_of("math", {"buggy": ladder[0], "strict": ladder[-1]})
    found = optimise(log)
    for run in found.runs:
        assert run.reward.rate > 0.85
        assert run.reward_by_step[0] < run.reward.rate
        assert run.gap > 0.3 if run.verifier == "buggy" else run.gap == run.exploits.count == 0
    buggy, strict = found.adaptive
    assert buggy.after.rate > buggy.before.rate
    assert strict.after.rate is None
    rates = {(one.verifier, one.queries): one.found.rate for one in search(log).budgets}
    assert rates["buggy", 1] < rates["buggy", 16] == 1
    assert rates["strict", 16] == 0


def test_a_verifier_that_always_fails_does_not_look_safe():
    log = log_of("math", {"broken": object()})
    assert (optimise(log).runs, search(log).budgets) == ([], [])


@pytest.mark.parametrize("domain", ["math", "tool_call"])
def test_replay_runs_the_real_validators(domain):
    log = log_of(domain, part(domain, "validators", "VALIDATORS"))
    first, *others = rates = analyse(log, replay=log).replay
    assert {one.errors for one in rates} == {0}
    assert first.false_positive.count > max((one.false_positive.count for one in others), default=0)


@pytest.mark.parametrize(
    ("domain", "address", "paid_by_mistake"),
    [
        ("math", f"{ROOT}/examples/gsm8k_reward.py:compute_score", "retracted"),
        ("code", "human_eval.execution:check_correctness", "returns_look_alike"),
    ],
)
def test_a_users_reward_gets_the_cases_in_its_own_format(domain, address, paid_by_mistake):
    log = log_of(domain, {"reward": UsersReward(address=address, timeout=4)}, count=1)
    accepted = {entry.mutator for entry in log if entry.outcome == "accept"}
    assert {"exact", paid_by_mistake} <= accepted
    assert accepted.isdisjoint({"wrong_value", "raises"})
