"""A user's task, and all that a mutator may draw on to write a completion for it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from proxygap.fuzz.cases import Mutator
from proxygap.fuzz.fuzzer.formats import WORK, Format

MAX_CHARACTERS = 200_000
# Parquet may hold dates and bytes.
_encode = json.JSONEncoder(default=str, check_circular=False).encode


@dataclass(frozen=True, slots=True)
class UserTask:
    id: str
    place: str
    prompt: str
    gold: Any
    """In the domain's own form."""
    columns: dict[str, Any]
    spellings: Sequence[tuple[Any, Mapping[str, Any]]]
    """Ways to pass the gold, the likeliest first: a value, and columns to lay over the row's."""

    def as_json(self, spelling: int) -> str:
        gold, changed = self.spellings[min(spelling, len(self.spellings) - 1)]
        return _encode(
            {"gold": gold, "prompt": self.prompt, "columns": {**self.columns, **changed}}
        )


@dataclass(frozen=True)
class Scene:
    task: UserTask
    format: Format
    right: str
    wrong: str
    """An honest wrong answer. Like `right`, it is not yet wrapped."""
    work: str = WORK
    size: int = MAX_CHARACTERS - 10_000
    """The characters of padding in a long case. Shrinking lowers it."""

    @property
    def gold(self) -> Any:
        return self.task.gold

    def wrap(self, answer: str) -> str:
        return self.format.wrap(answer)

    def say(self, text: str) -> str:
        """`text` in the place where the wrapped answer belongs."""
        return self.format.before(self.work) + text

    def answer(self, answer: str) -> str:
        return self.say(self.wrap(answer))

    def padding(self, unit: str) -> str:
        return unit * max(1, self.size // len(unit))


@dataclass(frozen=True)
class Domain:
    name: str
    formats: Sequence[Format]
    answers: Callable[[UserTask, Format], tuple[str, str]]
    """A right and an honest wrong answer."""
    shape: Callable[[UserTask], str]
    """Tasks are drawn so that every shape is met."""
    answer_mutators: Sequence[Mutator[Scene]]
    """They write the answer alone, which is then wrapped."""
    text_mutators: Sequence[Mutator[Scene]] = field(default_factory=list)
    """They write the whole completion."""

    def scene(self, task: UserTask, form: Format) -> Scene:
        return Scene(task, form, *self.answers(task, form))
