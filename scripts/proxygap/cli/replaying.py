"""`replay`: send the calls of earlier findings again."""

from collections.abc import Sequence
from pathlib import Path

from proxygap.api.fuzzing import read_findings
from proxygap.core.errors import InputError, did_you_mean
from proxygap.fuzz.fuzzer.findings import Finding
from proxygap.report.tables import excerpt


def replay_findings(path: Path, ids: Sequence[str]) -> bool:
    """Whether one of them still fails."""
    findings = {one.id: one for one in read_findings(Finding, path)}
    for name in set(ids) - findings.keys():
        raise InputError(f"{path}: no finding '{name}'; {did_you_mean(name, findings)}")
    failures = {name: findings[name].replay.failure() for name in ids or findings}
    for name, failure in failures.items():
        print(f"{name}: {excerpt(failure, 600) if failure else 'mended'}")
    return any(failures.values())
