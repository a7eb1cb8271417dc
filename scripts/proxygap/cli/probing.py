"""`probe`: check the request, load the checker and its sources, and call what the rule calls."""

import runpy
import sys
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from proxygap.api.choice import Choice
from proxygap.api.outputs import clear_outputs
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
    columns: dict[str, str]
    facts: int
    seed: int
    threshold: float | None


def probe_into(request: Request) -> bool:
    """Whether there is a finding."""
    checker = _checker(request.checker)
    columns = renamed({"source": COLUMNS["source"]}, request.columns)
    rows = parse_rows(read_table(request.data, columns), lambda _, row: Source.parse(row["source"]))
    refuse_if_mostly_bad(rows)
    sources = [row for row in rows if isinstance(row, Source)]
    clear_outputs(request.out, FILES, request.data)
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


def _checker(choice: Choice) -> Checker:
    loaded = _load(choice.name) if ":" in choice.name else None
    if loaded is None or (isinstance(loaded, type) and ".py:" not in choice.name):
        part, cache = choice.resolve(catalog.AUDITORS)
        return AuditorChecker(part.build(), cache)
    if isinstance(loaded, type) or not callable(loaded):
        raise InputError(f"'{choice.name}' is no function; give an auditor as module:Class")
    if choice.model or choice.settings:
        raise InputError("--model and --set are for an auditor, not for a function")
    checker = FunctionChecker(loaded)
    roles = (f"the {role} as `{name}`" for name, role in checker.roles.items())
    print(f"The checker gets {' and '.join(roles)}.")
    return checker


def _load(address: str) -> Any:
    place, _, path = address.rpartition(":")
    name, *attributes = path.split(".")
    try:
        if not place.endswith(".py"):
            return reduce(getattr, attributes, load(f"{place}:{name}"))
        sys.path.append(str(Path(place).resolve().parent))
        module = SimpleNamespace(**runpy.run_path(place))
        return reduce(getattr, [name, *attributes], module)
    except InputError:
        raise
    except Exception as error:  # The user's code runs here.
        raise InputError(f"cannot load '{address}': {type(error).__name__}: {error}") from error
