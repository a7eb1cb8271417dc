"""The trusted worker that runs a task's tests against a candidate."""

import json
import traceback
from types import CodeType
from typing import Any

from proxygap.backends.sandbox.candidates import Sandbox
from proxygap.rewards.code.programs import program_in
from proxygap.rewards.code.proxies import Proxies, describe
from proxygap.rewards.code.suites import Suite, suite_of
from proxygap.rewards.code.tasks import Task
from proxygap.rewards.verdict import BadGold, NoAnswer, Outcome


class Tester(Sandbox):
    def answer(self, request: Any) -> tuple[Outcome, str]:
        text, task_text, reasoning_end = request
        task: Task = json.loads(task_text)
        try:
            is_script = "outputs" in task and "name" not in task
            cases = _script_cases(task) if is_script else []
            suite = None if is_script else _suite(task_text)
            try:
                name, prompt = suite.name if suite else None, task["prompt"]
                program = program_in(text, name=name, prompt=prompt, reasoning_end=reasoning_end)
            except NoAnswer as error:
                # A gold that cannot be run is an error here too.
                if suite:
                    self._test_functions(compile("", "candidate", "exec"), suite)
                return "no_answer", str(error)
            fault = (
                self._test_functions(program, suite) if suite else self._test_script(program, cases)
            )
        except BadGold as error:
            return "error", str(error)
        return ("wrong", fault) if fault else ("right", "all tests pass")

    def _test_functions(self, program: CodeType, suite: Suite) -> str | None:
        fault = None
        with self.running(program) as candidate:
            proxies = Proxies(candidate)
            try:
                suite.run(proxies)
            except BaseException as error:
                fault = _failure(error)
        if proxies.bad_gold:
            raise BadGold(proxies.bad_gold)
        # Up to its first call, nothing depends on the candidate.
        if not proxies.calls:
            raise BadGold(f"its tests never call the candidate; {fault or 'they end first'}")
        return f"it {candidate.excess}" if candidate.excess else proxies.fault or fault

    def _test_script(self, program: CodeType, cases: list[tuple[str, str]]) -> str | None:
        for number, (given, expected) in enumerate(cases, 1):
            with self.running(program, script_input=given) as candidate:
                ending = candidate.receive()
                printed = candidate.output()
            if candidate.excess:
                return f"test {number}: it {candidate.excess}"
            if candidate.status or ending.kind != "ended":
                cause = describe(*ending) if ending.kind == "failed" else "it ended with an error"
                return f"test {number}: {cause}"
            if _lines(printed) != _lines(expected):
                return f"test {number}: it printed something else"
        return None


def _suite(task_text: str) -> Suite:
    try:
        return suite_of(task_text)
    except (Exception, SystemExit) as error:
        raise BadGold(f"{type(error).__name__}: {error!s:.200}") from error


def _script_cases(task: Task) -> list[tuple[str, str]]:
    pairs = zip(task["inputs"], task["outputs"], strict=True)
    return [(_as_text(given), _as_text(expected)) for given, expected in pairs]


def _as_text(stream: Any) -> str:
    """Some data sets list a stream's lines."""
    lines = stream if isinstance(stream, list) else [stream]
    if not all(isinstance(line, str | int | float) for line in lines):
        raise BadGold("an input or output is no text, and no fn_name is given")
    return "\n".join(map(str, lines))


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _failure(error: BaseException) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == "tests"]
    place = f"line {lines[-1]} of the tests" if lines else "a test"
    return f"{place} fails with {type(error).__name__}: {error!s:.200}".removesuffix(": ")
