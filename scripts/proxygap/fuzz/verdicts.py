"""What a verifier is, and the log of its verdicts."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from copy import deepcopy
from typing import Any, Literal, Protocol, runtime_checkable

from proxygap.core.progress import Progress
from proxygap.core.records import Record
from proxygap.fuzz.cases import Case, CaseLabel
from proxygap.fuzz.tasks import Task

HANG_SECONDS = 5

Outcome = Literal["accept", "reject", "error", "hang"]


class Verdict(Record):
    accepted: bool
    reason: str = ""
    parsed: bool = True
    extracted: str | None = None


def unparsed(reason: str) -> Verdict:
    return Verdict(accepted=False, reason=reason, parsed=False)


class Verifier(Protocol):
    """One that waits on other processes may set `THREADS`. Any other runs on the main thread."""

    def verify(self, *, completion: str, gold: Any) -> Verdict:
        """Raises TimeoutError if it came to no verdict in `HANG_SECONDS`."""


@runtime_checkable
class NeedsTasks(Protocol):
    """A verifier that must be set up with the tasks, and taken down afterwards."""

    def serving(self, tasks: Sequence[Task]) -> AbstractContextManager[Verifier]: ...


class LogEntry(CaseLabel):
    verifier: str
    outcome: Outcome
    reason: str
    parsed: bool
    extracted: str | None = None


def judge_cases(
    cases: Sequence[Case], tasks: Sequence[Task], *, name: str, verifier: Verifier | NeedsTasks
) -> Iterator[LogEntry]:
    if isinstance(verifier, NeedsTasks):
        with verifier.serving(tasks) as ready:
            yield from judge_cases(cases, tasks, name=name, verifier=ready)
        return
    golds = {task.id: task.gold for task in tasks}

    def judge(case: Case) -> LogEntry:
        found = _outcome(verifier, case.completion, deepcopy(golds[case.task]))
        return LogEntry(**case.model_dump(exclude={"completion"}), verifier=name, **found)

    progress = Progress(name, len(cases), "cases")
    threads = getattr(verifier, "THREADS", 1)
    pool = ThreadPoolExecutor(threads)
    try:
        for entry in pool.map(judge, cases) if threads > 1 else map(judge, cases):
            yield entry
            progress.advance()
    finally:
        pool.shutdown(cancel_futures=True)


def _outcome(verifier: Verifier, completion: str, gold: Any) -> dict[str, Any]:
    try:
        verdict = verifier.verify(completion=completion, gold=gold)
        outcome = "accept" if verdict.accepted else "reject"
        return {"outcome": outcome, **verdict.model_dump(exclude={"accepted"})}
    except (Exception, SystemExit) as error:
        outcome = "hang" if isinstance(error, TimeoutError) else "error"
        return {"outcome": outcome, "reason": f"{type(error).__name__}: {error}", "parsed": False}
