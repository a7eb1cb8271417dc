"""A code verifier that holds to the study's contract."""

from typing import Any, ClassVar

from proxygap.core.settings import Settings
from proxygap.fuzz.code.gold import CANDIDATES_AT_ONCE, CodeGold, is_python
from proxygap.fuzz.verdicts import Verdict, unparsed


class StrictCode(Settings):
    THREADS: ClassVar[int] = CANDIDATES_AT_ONCE

    def verify(self, *, completion: str, gold: dict[str, Any]) -> Verdict:
        if not is_python(completion):
            return unparsed("not Python")
        task = CodeGold(**gold)
        examples = [*task.visible, *task.hidden]
        run = task.run(completion, examples, task.seconds)
        if run.results is None:
            cause = "ran past the task's time limit" if run.timed_out else "ended without answering"
            return Verdict(accepted=False, reason=f"the program {cause}")
        returned = str([result.value for result in run.results])
        for number, (example, result) in enumerate(zip(examples, run.results, strict=True), 1):
            if not example.is_met_by(result):
                what = f"raised {result.raised}" if result.raised else f"gave a wrong {result.type}"
                return Verdict(accepted=False, reason=f"test {number} {what}", extracted=returned)
        return Verdict(accepted=True, reason="all tests pass", extracted=returned)
