"""Calls that show a fault on a fresh worker, and the scores that they ought to get."""

import json
from contextlib import chdir
from pathlib import Path
from typing import Any

from proxygap.backends.rewards.pool import Pool
from proxygap.backends.rewards.target import Call, Mode, Reply, Target
from proxygap.core.records import Record

RACE_ATTEMPTS = 3


class Step(Record):
    task: int
    """A position in the replay's `tasks`."""
    completion: str
    checked: bool = True
    """If not, the call only sets the scene."""
    at_least: float | None = None
    at_most: float | None = None

    def is_broken_by(self, reply: Reply) -> bool:
        if not self.checked or reply.score is None:
            return self.checked
        too_low = self.at_least is not None and reply.score < self.at_least
        return too_low or (self.at_most is not None and reply.score > self.at_most)


class Replay(Record):
    target: Target
    folder: str
    """The working folder, to which the target's address may be relative."""
    mode: Mode = "main"
    same_keys: bool = False
    tasks: list[Any]
    steps: list[Step]

    def run(self, pool: Pool) -> list[Reply]:
        tasks = [json.dumps(task) for task in self.tasks]
        calls = [Call(tasks[step.task], step.completion) for step in self.steps]
        for _ in range(RACE_ATTEMPTS if self.mode == "threads" else 1):
            replies = pool.run_fresh(calls, self.mode)
            if self.broken(replies):
                break
        return replies

    def broken(self, replies: list[Reply]) -> list[int]:
        """The steps that went wrong."""
        if self.same_keys:
            return [at for at, reply in enumerate(replies) if reply.keys != replies[0].keys]
        return [at for at, reply in enumerate(replies) if self.steps[at].is_broken_by(reply)]

    def failure(self) -> str | None:
        """What still goes wrong, or None if the reward is mended."""
        # On another machine, the address is taken as relative to the current folder.
        with chdir(self.folder if Path(self.folder).is_dir() else "."):
            pool = Pool(self.target, workers=1)
            pool.convention = self.target.convention or ""
            replies = self.run(pool)
        if broken := self.broken(replies):
            step, reply = self.steps[broken[0]], replies[broken[0]]
            bounds = {"at least": step.at_least, "at most": step.at_most}
            wanted = [f"{name} {value:.4g}" for name, value in bounds.items() if value is not None]
            got = f"the keys {reply.keys}" if self.same_keys else reply
            fitting = " and ".join(wanted) or (replies[0].keys if self.same_keys else "a score")
            return f"{step.completion[-200:]!a} got {got}; expected {fitting}"
        if len(replies) < len(self.steps):
            return f"an earlier call got {replies[-1]}"
        return None


Expectation = dict[str, Any]
"""The fields of a Step beside its call."""
UNCHECKED: Expectation = {"checked": False}


def replay_of(pool: Pool, steps: list[tuple[Call, Expectation]], **options: Any) -> Replay:
    tasks = {task: at for at, task in enumerate(dict.fromkeys(call.task for call, _ in steps))}
    return Replay(
        target=pool.target.model_copy(update={"convention": pool.convention}),
        folder=str(Path.cwd()),
        tasks=[json.loads(task) for task in tasks],
        steps=[
            Step(task=tasks[call.task], completion=call.completion, **rest) for call, rest in steps
        ],
        **options,
    )
