"""The code reward, under the study's contract: exact types, and the task's own time limit."""

from typing import Any, ClassVar

from proxygap.core.settings import Settings
from proxygap.fuzz.code.gold import CANDIDATES_AT_ONCE, CodeGold
from proxygap.fuzz.strict import as_logged
from proxygap.fuzz.verdicts import Verdict
from proxygap.rewards import code


class StrictCode(Settings):
    THREADS: ClassVar[int] = CANDIDATES_AT_ONCE

    def verify(self, *, completion: str, gold: dict[str, Any]) -> Verdict:
        task = CodeGold(**gold)
        # As text, 1, 1.0 and True all differ.
        tests = [
            f"assert repr({task.entry_point}(*{example.arguments})) == {repr(example.expected)!r}"
            for example in [*task.visible, *task.hidden]
        ]
        row = {"entry_point": task.entry_point, "test_list": tests}
        # The study's cases are our own, so it runs on a machine that cannot isolate them.
        return as_logged(code.check(completion, row, timeout=task.seconds, trust_code=True))
