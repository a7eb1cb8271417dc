"""`probe`: check the request, load the checker and its sources, and call what the rule calls."""

import runpy
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proxygap.cli.judging import Choice, pairs, require_writable
from proxygap.core.errors import InputError
from proxygap.core.plugins import load
from proxygap.core.rows import parse_rows, refuse_if_mostly_bad
from proxygap.core.tables import read_table, renamed
from proxygap.plan import catalog
from proxygap.refine.items import COLUMNS
from proxygap.refine.probe.checkers import AuditorChecker, Checker, FunctionChecker
from proxygap.refine.probe.probing import probe
from proxygap.refine.source import Source
from proxygap.report.probe import FILES, write_probe


@dataclass(frozen=True)
class Request:
    checker: Choice
    data: Path
    out: Path
    columns: list[str]
    facts: int
    seed: int
    threshold: float | None


def probe_into(request: Request) -> bool:
    """Whether there is a finding."""
    checker = _checker(request.checker)
    columns = renamed({"source": COLUMNS["source"]}, pairs(request.columns))
    rows = parse_rows(read_table(request.data, columns), lambda _, row: Source.parse(row["source"]))
    refuse_if_mostly_bad(rows)
    sources = [row for row in rows if isinstance(row, Source)]
    for name in FILES:
        require_writable(request.out / name, request.data)
    # Those of an earlier run would look like the result of this one, should it fail.
    for name in FILES:
        (request.out / name).unlink(missing_ok=True)
    result, cases = probe(
        checker,
        sources,
        name=request.checker.name,
        count=request.facts,
        seed=request.seed,
        threshold=request.threshold,
    )
    print(write_probe(request.out, result, cases))
    for row in rows:
        if not isinstance(row, Source):
            print(f"Left out: {row.error}")
    print(f"Report: {request.out / 'report.html'}")
    return bool(result.findings)


def _load(address: str) -> Any:
    file, _, name = address.rpartition(":")
    try:
        if not file.endswith(".py"):
            return load(address)
        sys.path.append(str(Path(file).resolve().parent))
        return runpy.run_path(file)[name]
    except InputError:
        raise
    except Exception as error:  # The user's code runs here.
        raise InputError(f"cannot load '{address}': {error!r}") from error


def _checker(choice: Choice) -> Checker:
    if ":" in choice.name and not isinstance(loaded := _load(choice.name), type):
        if not callable(loaded):
            raise InputError(f"'{choice.name}' is neither a function nor an auditor's class")
        if choice.model or choice.settings:
            raise InputError("--model and --set are for an auditor, not for a function")
        return FunctionChecker(loaded)
    part, cache = choice.resolve(catalog.AUDITORS)
    return AuditorChecker(part.build(), cache)
