"""`fuzz`: check the request, run the fuzzer, and write what it found."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from proxygap.api.inputs import Data, PathName, as_origin
from proxygap.api.outputs import clear_outputs
from proxygap.backends.rewards.target import Target
from proxygap.core.errors import InputError
from proxygap.core.records import Record, read_records, replacing, write_records
from proxygap.core.rows import BadRow
from proxygap.core.settings import explain
from proxygap.fuzz.fuzzer.comparing import Disagreement
from proxygap.fuzz.fuzzer.findings import Finding
from proxygap.fuzz.fuzzer.fuzzing import Outcome, Request, fuzz
from proxygap.report import findings as shown
from proxygap.report.ci_files import as_junit, as_pytest
from proxygap.report.rendering import as_page

OUTPUTS = (
    "findings.jsonl",
    "report.html",
    "junit.xml",
    "test_regressions.py",
    "disagreements.jsonl",
)


class Fuzzed(Record):
    findings: list[Finding]
    """The gravest first."""
    notes: list[str]
    """What may have kept the search from finding more."""
    bad_rows: list[BadRow]
    calls: int
    disagreements: list[Disagreement] | None
    """None without a reference."""


class _Known(Record):
    id: str


def fuzz_reward(
    target: str,
    tasks: Data,
    *,
    answers: Data | None = None,
    completions: Data | None = None,
    columns: Mapping[str, str] | None = None,
    python: str | None = None,
    convention: str | None = None,
    data_source: str | None = None,
    kwargs: Mapping[str, Any] | None = None,
    template: str | None = None,
    contract: PathName | None = None,
    mutators: Sequence[str] = (),
    reference: str | None = None,
    baseline: PathName | None = None,
    max_calls: int | None = None,
    timeout: float = 5,
    memory_mb: int = 4096,
    workers: int = 2,
    hang_cases: bool | None = None,
    seed: int = 0,
    out: PathName | None = None,
    verbose: bool = False,
) -> Fuzzed:
    """Find how a policy could cheat a reward.

    `target` is `file.py:function`, `module:function` or a URL, since other processes load it.
    """
    if workers < 1 or (max_calls is not None and max_calls < 1):
        raise InputError("workers and max_calls must be at least 1")
    shared = {
        "python": python,
        "data_source": data_source,
        "timeout": timeout,
        "memory_mb": memory_mb,
    }
    request = Request(
        target=_target(address=target, convention=convention, kwargs=kwargs or {}, **shared),
        tasks=as_origin(tasks, "tasks"),
        answers=None if answers is None else as_origin(answers, "answers"),
        completions=None if completions is None else as_origin(completions, "completions"),
        columns=columns or {},
        template=template,
        contract=Path(contract) if contract else None,
        mutators=mutators,
        reference=_target(address=reference, **shared) if reference else None,
        max_calls=max_calls,
        hang_cases=hang_cases,
        workers=workers,
        seed=seed,
    )
    earlier = Path(baseline) if baseline else None
    known = {one.id for one in read_findings(_Known, earlier)} if earlier else set()
    if out:
        inputs = (earlier, request.tasks, request.answers, request.completions)
        clear_outputs(Path(out), OUTPUTS, *inputs)
    outcome = fuzz(request)
    outcome.findings = [
        one.model_copy(update={"known": one.id in known, "command": _replay_command(out, one)})
        for one in outcome.findings
    ]
    if out:
        _write(Path(out), outcome)
    if verbose:
        print(shown.as_summary(outcome) + (f"\nReport: {Path(out, 'report.html')}" if out else ""))
    return Fuzzed(
        findings=outcome.findings,
        notes=outcome.notes,
        bad_rows=outcome.file.bad_rows,
        calls=outcome.calls,
        disagreements=outcome.disagreements,
    )


def read_findings[R: Record](kind: type[R], path: Path) -> list[R]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    return list(read_records(kind, path))


def _target(**settings: Any) -> Target:
    try:
        target = Target(**settings)
    except ValidationError as error:
        raise InputError(explain(error)) from error
    target.interpreter()
    return target


def _replay_command(out: PathName | None, finding: Finding) -> str:
    return shlex.join(["proxygap", "replay", str(Path(out, OUTPUTS[0])), finding.id]) if out else ""


def _write(out: Path, outcome: Outcome) -> None:
    findings, page, junit, tests, disagreements = (out / name for name in OUTPUTS)
    write_records(findings, outcome.findings)
    if outcome.disagreements is not None:
        write_records(disagreements, outcome.disagreements)
    for path, text in {
        page: as_page([shown.findings_section(outcome)], []),
        junit: as_junit(outcome),
        tests: as_pytest(outcome.findings),
    }.items():
        with replacing(path) as file:
            file.write(text)
