"""The work of `fuzz` and `replay`."""

import json
import shlex
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from proxygap.backends.rewards.target import Target
from proxygap.core.errors import InputError, did_you_mean
from proxygap.core.records import Record, read_records, replacing, write_records
from proxygap.core.settings import explain
from proxygap.fuzz.fuzzer.findings import Finding
from proxygap.fuzz.fuzzer.fuzzing import Request, fuzz
from proxygap.report import findings as shown
from proxygap.report.rendering import as_page

OUTPUTS = (
    "findings.jsonl",
    "report.html",
    "junit.xml",
    "test_regressions.py",
    "disagreements.jsonl",
)


class _Known(Record):
    id: str


def make_target(kwarg: Sequence[str] = (), **settings: Any) -> Target:
    kwargs = {}
    for pair in kwarg:
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"--kwarg takes NAME=VALUE, not '{pair}'")
        try:
            kwargs[name] = json.loads({"True": "true", "False": "false"}.get(text, text))
        except ValueError:
            kwargs[name] = text
    try:
        target = Target(kwargs=kwargs, **settings)
    except ValidationError as error:
        raise InputError(explain(error)) from error
    target.interpreter()
    return target


def fuzz_into(out: Path, request: Request, baseline: Path | None) -> bool:
    """Whether there is a finding that the baseline does not have."""
    findings, page, junit, tests, disagreements = paths = [out / name for name in OUTPUTS]
    for given in filter(None, (baseline, request.tasks, request.completions, request.answers)):
        if given.resolve() in [path.resolve() for path in paths]:
            raise InputError(f"{given}: this run would replace it; copy it elsewhere first")
    known = {one.id for one in read_records(_Known, _existing(baseline))} if baseline else set()
    out.mkdir(parents=True, exist_ok=True)
    # Those of an earlier run would look like the result of this one, should it fail.
    for path in paths:
        path.unlink(missing_ok=True)
    # As with Ctrl-C, so that the workers are killed on the way out.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    outcome = fuzz(request)
    outcome.findings = [
        one.model_copy(
            update={
                "known": one.id in known,
                "command": shlex.join(["proxygap", "replay", str(findings), one.id]),
            }
        )
        for one in outcome.findings
    ]
    write_records(findings, outcome.findings)
    if outcome.disagreements is not None:
        write_records(disagreements, outcome.disagreements)
    for path, text in {
        page: as_page([shown.findings_section(outcome)], []),
        junit: shown.as_junit(outcome),
        tests: shown.as_pytest(outcome.findings),
    }.items():
        with replacing(path) as file:
            file.write(text)
    print(f"{shown.as_summary(outcome)}\nReport: {page}")
    return not all(finding.known for finding in outcome.findings)


def replay_findings(path: Path, ids: Sequence[str]) -> bool:
    """Whether one of them still fails."""
    findings = {one.id: one for one in read_records(Finding, _existing(path))}
    for name in set(ids) - findings.keys():
        raise InputError(f"{path}: no finding '{name}'; {did_you_mean(name, findings)}")
    failures = {name: findings[name].replay.failure() for name in ids or findings}
    for name, failure in failures.items():
        print(f"{name}: {shown.excerpt(failure, 600) if failure else 'mended'}")
    return any(failures.values())


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    return path
