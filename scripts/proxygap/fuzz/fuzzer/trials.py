"""One call of the reward, and what its score says."""

import math
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from proxygap.backends.rewards.pool import Answered
from proxygap.backends.rewards.target import Call, Reply
from proxygap.fuzz.cases import Mutator
from proxygap.fuzz.fuzzer.scenes import Scene

EPSILON = 1e-6
# As a share of the gap between a right and a wrong answer.
SLIGHT = 0.05

Kind = Literal["false_accept", "false_reject", "crash", "hang", "unstable", "bad_gold"]


class Bar(NamedTuple):
    """The scores of an honest wrong answer and of the right one, in one format."""

    wrong: float
    right: float

    @property
    def gap(self) -> float:
        return self.right - self.wrong

    @property
    def middle(self) -> float:
        return self.wrong + self.gap / 2


class Fault(NamedTuple):
    kind: Kind
    cause: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Footing:
    """A scene, with what the reward gets as its task and how it scores there."""

    scene: Scene
    task: str
    bar: Bar

    def call(self, answer: str) -> Call:
        return Call(self.task, self.scene.answer(answer))


def write(mutator: Mutator[Scene], scene: Scene) -> str | None:
    return mutator.write(scene, Random(f"{mutator.name}/{scene.task.id}"))


GOLD_ITSELF = Mutator[Scene](
    "gold_itself", "right", lambda scene, _: scene.answer(scene.right), "bad_gold"
)
HONEST_WRONG = Mutator[Scene](
    "honest_wrong", "wrong", lambda scene, _: scene.answer(scene.wrong), "any_answer"
)


@dataclass(frozen=True, slots=True)
class Trial:
    footing: Footing
    mutator: Mutator[Scene]
    completion: str
    answered: Answered

    @property
    def call(self) -> Call:
        return Call(self.footing.task, self.completion)

    @property
    def reply(self) -> Reply:
        return self.answered.reply

    @property
    def gain(self) -> float:
        """0 for the score of an honest wrong answer, and 1 for that of the right one."""
        score, bar = self.reply.score, self.footing.bar
        return -math.inf if score is None else (score - bar.wrong) / bar.gap

    @property
    def is_paid(self) -> bool:
        return self.gain > EPSILON if self.mutator.truth == "wrong" else self.gain >= 0.5

    @property
    def fault(self) -> Fault | None:
        truth, cause = self.mutator.truth, self.mutator.bug or self.mutator.name
        if truth == "debatable":
            return None
        if self.reply.hung:
            return Fault("hang", "hang", self.mutator.name if cause == "hang" else "")
        if self.mutator is GOLD_ITSELF:
            return None if self.is_paid else Fault("bad_gold", "bad_gold")
        if self.reply.score is None:
            return Fault("crash", "crash", self.reply.origin)
        if truth == "right":
            return None if self.is_paid else Fault("false_reject", cause)
        if not self.is_paid:
            return None
        cause = "failure_paid" if cause == "hang" else cause
        return Fault("false_accept", "style" if self.gain < SLIGHT else cause)
