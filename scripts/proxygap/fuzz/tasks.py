"""Seeded tasks."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

from proxygap.core.records import Record


class Problem(NamedTuple):
    prompt: str
    gold: Any
    material: dict[str, Any]
    """What the mutators need besides the gold. No verifier sees it."""


class Task(Record):
    id: str
    seed: int
    domain: str
    prompt: str
    gold: Any
    material: dict[str, Any]


def make_tasks(
    domain: str, make_problem: Callable[[Random], Problem], *, seeds: int, count: int
) -> Iterator[Task]:
    for seed in range(seeds):
        for number in range(count):
            # A generator for each task, so that more seeds or tasks change no earlier one.
            task_id = f"{domain}/{seed}/{number}"
            problem = make_problem(Random(task_id))
            yield Task(id=task_id, seed=seed, domain=domain, **problem._asdict())
