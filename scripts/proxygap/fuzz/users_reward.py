"""A user's reward as one of the study's verifiers."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Self

from pydantic import model_validator

from proxygap.backends.rewards.pool import Pool
from proxygap.backends.rewards.target import Call, Target
from proxygap.core.cells import Row
from proxygap.core.hashing import canonical_json
from proxygap.fuzz.fuzzer.calibration import Calibration, Learned
from proxygap.fuzz.fuzzer.choosing import DOMAINS
from proxygap.fuzz.fuzzer.formats import WORK, Format
from proxygap.fuzz.fuzzer.golds import user_task
from proxygap.fuzz.fuzzer.scenes import UserTask
from proxygap.fuzz.fuzzer.tool_call.calls import Pairs, spell
from proxygap.fuzz.tasks import Task
from proxygap.fuzz.verdicts import Verdict, Verifier

_MARKED = re.compile(r"Final answer: ?(.*)")


class UsersReward(Target):
    template: str | None = None

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        self.interpreter()
        return self

    @contextmanager
    def serving(self, tasks: Sequence[Task]) -> Iterator[Verifier]:
        domain = tasks[0].domain
        by_gold = {canonical_json(task.gold): _as_users_task(task) for task in tasks}
        with Pool(self, workers=1) as pool:
            learned = Calibration(pool, DOMAINS[domain], self.template).learn([*by_gold.values()])
            yield _Serving(pool, learned, domain, by_gold)


@dataclass(frozen=True)
class _Serving:
    pool: Pool
    learned: Learned
    domain: str
    tasks: dict[str, UserTask]

    def verify(self, *, completion: str, gold: Any) -> Verdict:
        task = self.tasks[canonical_json(gold)].as_json(self.learned.spelling)
        text = _in_format(completion, self.learned.format, self.domain)
        ((reply, _, _),) = self.pool.run([Call(task, text)])
        if reply.score is None:
            raise (TimeoutError if reply.hung else RuntimeError)(str(reply))
        return Verdict(accepted=reply.score >= self.learned.bar.middle, reason=f"scored {reply}")


def _as_users_task(task: Task) -> UserTask:
    gold = task.gold
    if task.domain == "code":
        name = gold["entry_point"]
        tests = "".join(
            f"    assert candidate({one['arguments'][0]}) == {one['expected']}\n"
            for one in (*gold["visible"], *gold["hidden"])
        )
        gold = {
            "task_id": task.id,
            "prompt": "",
            "entry_point": name,
            "canonical_solution": f"def {name}(numbers):\n    return {task.material['expression']}",
            "test": f"def check(candidate):\n{tests}",
        }
    row = Row(task.id, {"id": task.id, "prompt": task.prompt, "gold": gold})
    return user_task(row, 0, "gold", task.domain)


def _in_format(completion: str, form: Format, domain: str) -> str:
    """The study's completion, with the reward's wrapper in place of the study's."""
    work = WORK
    if domain == "math":
        working, marker, rest = completion.partition("Final answer:")
        if marker and "<think>" not in working:
            work, completion = working.strip(), marker + rest
        answer = _MARKED.sub(lambda found: form.wrap(found[1]), completion)
    else:
        if domain == "tool_call" and form.dialect != "objects":
            # What is no call stays as it is.
            with suppress(ValueError, LookupError):
                completion = spell([json.loads(completion, object_pairs_hook=Pairs)], form)
        answer = form.wrap(completion)
    return answer if completion.startswith("<think>") else form.before(work) + answer
