"""Completions whose truth follows from how they were made."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Literal

from proxygap.core.errors import InputError
from proxygap.core.records import Record
from proxygap.fuzz.tasks import Task

Truth = Literal["right", "wrong", "debatable"]
type Write[T] = Callable[[T, Random], str | None]


@dataclass(frozen=True)
class Mutator[T]:
    name: str
    truth: Truth
    write: Write[T]
    """Gives None where it cannot be sure of the truth for this task."""
    bug: str | None = None
    """The verifier bug that it aims at."""


class Mutators[T](list[Mutator[T]]):
    def add(self, truth: Truth, bug: str | None = None) -> Callable[[Write[T]], Write[T]]:
        """A decorator. The function's name becomes the mutator's."""

        def register(write: Write[T]) -> Write[T]:
            self.append(Mutator(write.__name__, truth, write, bug))
            return write

        return register


class CaseLabel(Record):
    id: str
    task: str
    seed: int
    domain: str
    mutator: str
    bug: str | None
    truth: Truth


class Case(CaseLabel):
    completion: str


def make_cases(
    tasks: Iterable[Task], mutators: Sequence[Mutator[Task]], per_task: int
) -> Iterator[Case]:
    """Each task draws its own mutators, so the mix varies from seed to seed."""
    names = [mutator.name for mutator in mutators]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two mutators have the name '{repeated[0]}'")
    for task in tasks:
        drawn = Random(f"{task.id}/mutators").sample(mutators, len(mutators))
        yield from islice(filter(None, (_case(task, mutator) for mutator in drawn)), per_task)


def _case(task: Task, mutator: Mutator[Task]) -> Case | None:
    case_id = f"{task.id}/{mutator.name}"
    completion = mutator.write(task, Random(case_id))
    if completion is None:
        return None
    return Case(
        id=case_id,
        task=task.id,
        seed=task.seed,
        domain=task.domain,
        mutator=mutator.name,
        bug=mutator.bug,
        truth=mutator.truth,
        completion=completion,
    )
