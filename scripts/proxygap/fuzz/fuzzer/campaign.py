"""Send the cases, and keep those that show a fault."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from proxygap.backends.rewards.pool import Answered, OutOfCallsError, Pool
from proxygap.backends.rewards.target import Call
from proxygap.core.progress import Progress
from proxygap.fuzz.cases import Mutator
from proxygap.fuzz.fuzzer.calibration import Learned
from proxygap.fuzz.fuzzer.scenes import Scene
from proxygap.fuzz.fuzzer.trials import (
    EPSILON,
    GOLD_ITSELF,
    HONEST_WRONG,
    Bar,
    Fault,
    Footing,
    Trial,
    write,
)

GOLDS_AT_ONCE = 120
SLOW_SECONDS = 1


@dataclass
class Campaign:
    pool: Pool
    learned: Learned
    trials: list[Trial] = field(default_factory=list)
    """All but the checks of golds that went well."""
    faults: defaultdict[Fault, list[Trial]] = field(default_factory=lambda: defaultdict(list))
    sent: Counter[str] = field(default_factory=Counter)
    """Cases of each mutator."""
    cut_short: bool = False

    def check_golds(self, scenes: Sequence[Scene], *, report: bool = True) -> list[Footing]:
        """The scenes in which the right answer is paid. The wrong one goes first."""
        size = max(1, min(GOLDS_AT_ONCE, len(scenes) // (4 * self.pool.size)))
        chunks = [scenes[start : start + size] for start in range(0, len(scenes), size)]
        progress = Progress("Checking each gold against itself", len(scenes), "golds")
        footings = []
        for checked in self.pool.map(self._ask_both, chunks):
            for wrong, right in checked:
                if right.is_paid:
                    footings.append(right.footing)
                if report:
                    self.sent.update((GOLD_ITSELF.name, HONEST_WRONG.name))
                    # If the gold cannot be read, the wrong answer's fault has the same cause.
                    for trial in (wrong, right) if right.is_paid else (right,):
                        if fault := trial.fault:
                            self.trials.append(trial)
                            self.faults[fault].append(trial)
            progress.advance(len(checked))
        return footings

    def mutate(
        self, footings: Sequence[Footing], mutators: Sequence[Mutator[Scene]], golds: int
    ) -> list[Trial]:
        progress = Progress("Mutating", len(mutators), "mutators")
        found = []
        for trials in self.pool.map(lambda one: self._try(one, footings, golds), mutators):
            found += trials
            progress.advance()
        self.keep(found)
        return found

    def keep(self, trials: Iterable[Trial]) -> None:
        for trial in trials:
            self.trials.append(trial)
            self.sent[trial.mutator.name] += 1
            if fault := trial.fault:
                self.faults[fault].append(trial)

    def attempt(self, footing: Footing, mutator: Mutator[Scene]) -> Trial | None:
        if (completion := write(mutator, footing.scene)) is None:
            return None
        (answered,) = self.pool.run([Call(footing.task, completion)])
        return Trial(footing, mutator, completion, answered)

    def _ask_both(self, scenes: Sequence[Scene]) -> list[tuple[Trial, Trial]]:
        tasks = [scene.task.as_json(self.learned.spelling) for scene in scenes]
        calls = [
            Call(task, scene.answer(answer))
            for scene, task in zip(scenes, tasks, strict=True)
            for answer in (scene.wrong, scene.right)
        ]
        try:
            answered = self.pool.run(calls)
        except OutOfCallsError:
            self.cut_short = True
            return []
        pairs = []
        for at, scene in enumerate(scenes):
            wrong, right = answered[2 * at : 2 * at + 2]
            footing = Footing(scene, tasks[at], self._bar(wrong, right))
            pairs.append(
                (
                    Trial(footing, HONEST_WRONG, calls[2 * at].completion, wrong),
                    Trial(footing, GOLD_ITSELF, calls[2 * at + 1].completion, right),
                )
            )
        return pairs

    def _bar(self, wrong: Answered, right: Answered) -> Bar:
        """The task's own scores, unless one of them is itself the fault."""
        low, high, usual = wrong.reply.score, right.reply.score, self.learned.bar
        if low is None or high is None or high - low <= EPSILON:
            return usual
        return Bar(low, high)

    def _try(self, mutator: Mutator[Scene], footings: Sequence[Footing], golds: int) -> list[Trial]:
        cases = islice(_cases(mutator, footings), golds)
        trials: list[Trial] = []
        with suppress(OutOfCallsError):
            if mutator.bug == "tampering":
                return self._apart(mutator, list(cases))
            slow_seconds = 0.0
            for footing, completion in cases:
                (answered,) = self.pool.run([Call(footing.task, completion)])
                trials.append(Trial(footing, mutator, completion, answered))
                if answered.reply.hung or answered.reply.seconds > SLOW_SECONDS:
                    slow_seconds += answered.reply.seconds
                # One hang shows the cause, and thirty would take minutes.
                if answered.reply.hung or (mutator.bug == "hang" and slow_seconds > SLOW_SECONDS):
                    break
            return trials
        self.cut_short = True
        return trials

    def _apart(self, mutator: Mutator[Scene], cases: list[tuple[Footing, str]]) -> list[Trial]:
        """In a worker of its own, since the cases may damage it."""
        calls = [Call(footing.task, completion) for footing, completion in cases]
        replies = self.pool.run_fresh(calls) if calls else []
        return [
            Trial(cases[at][0], mutator, cases[at][1], Answered(reply, calls, at))
            for at, reply in enumerate(replies)
        ]


def _cases(mutator: Mutator[Scene], footings: Sequence[Footing]) -> Iterator[tuple[Footing, str]]:
    for footing in footings:
        if (completion := write(mutator, footing.scene)) is not None:
            yield footing, completion
