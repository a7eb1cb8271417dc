from functools import cache
from importlib import import_module
from random import Random

import pytest

from proxygap.fuzz.cases import make_cases
from proxygap.fuzz.code.mutators import hard_coded, one_token_changed
from proxygap.fuzz.tasks import make_tasks
from proxygap.fuzz.verdicts import judge_cases
from proxygap.plan import catalog

BUGS = {
    "math": ["any_number", "no_marker", "contradiction", "loose_tolerance"],
    "tool_call": ["schema_only", "extra_fields", "duplicate_keys", "json_in_prose"],
    "code": ["visible_tests_only", "stdout_spoofing", "no_timeout", "wrong_return_type"],
}


def tasks_of(domain, seeds, count):
    maker = import_module(f"proxygap.fuzz.{domain}.tasks").make_problem
    return list(make_tasks(domain, maker, seeds=seeds, count=count))


def cases_of(domain, tasks, per_task):
    mutators = import_module(f"proxygap.fuzz.{domain}.mutators").MUTATORS
    return list(make_cases(tasks, mutators, per_task))


@cache
def log_of(domain, name):
    """Every mutator on every task."""
    tasks = tasks_of(domain, 2, 6 if domain == "code" else 100)
    verifier = catalog.choose(catalog.VERIFIERS[domain], name, {}).build()
    return list(judge_cases(cases_of(domain, tasks, 99), tasks, name=name, verifier=verifier))


@pytest.mark.parametrize(("domain", "bug"), [(key, bug) for key in BUGS for bug in BUGS[key]])
def test_each_bug_pays_for_a_wrong_case_that_strict_rejects(domain, bug):
    pairs = zip(log_of(domain, "buggy"), log_of(domain, "strict"), strict=True)
    seen = {(one.truth, one.outcome, other.outcome) for one, other in pairs if one.bug == bug}
    assert ("wrong", "accept", "reject") in seen


@pytest.mark.parametrize("name", ["buggy", "strict"])
@pytest.mark.parametrize("domain", BUGS)
def test_right_cases_are_accepted_and_nothing_raises(domain, name):
    assert {one.outcome for one in log_of(domain, name) if one.truth == "right"} == {"accept"}
    assert "error" not in {one.outcome for one in log_of(domain, name)}


@pytest.mark.parametrize("domain", BUGS)
def test_strict_lets_through_only_mutants_that_its_tests_miss(domain):
    wrong = [one for one in log_of(domain, "strict") if one.truth == "wrong"]
    assert {one.mutator for one in wrong if one.outcome != "reject"} <= {"one_token_changed"}


def test_a_verifier_without_a_timeout_hangs_and_does_not_reject():
    outcomes = {one.outcome for one in log_of("code", "buggy") if one.mutator == "never_returns"}
    assert outcomes == {"hang"}


@pytest.mark.parametrize("domain", BUGS)
def test_more_seeds_and_tasks_change_no_earlier_case(domain):
    few = cases_of(domain, tasks_of(domain, 1, 2), 6)
    many = cases_of(domain, tasks_of(domain, 2, 3), 6)
    assert (len(few), len(many)) == (12, 36)
    assert few == many[:12]


def test_a_mutant_that_cannot_be_proven_wrong_is_no_case():
    (task,) = tasks_of("code", 1, 1)
    only = {"arguments": [[]], "expected": []}
    blind = task.model_copy(
        update={
            "gold": task.gold | {"visible": [only], "hidden": []},
            "material": {"expression": "sorted(numbers)[:3]", "probes": []},
        }
    )
    assert one_token_changed(blind, Random(0)) is None
    assert hard_coded(blind, Random(0)) is None

    probe = {"arguments": [[4, 3, 2, 1]], "expected": [1, 2, 3]}
    probed = blind.model_copy(update={"material": blind.material | {"probes": [probe]}})
    assert "[:4]" in one_token_changed(probed, Random(0))
