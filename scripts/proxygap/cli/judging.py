"""`audit` and `score`: check the request, call what the rules call, and sum up."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from proxygap.backends.cache import Cache
from proxygap.core.errors import InputError, did_you_mean
from proxygap.core.plugins import Component
from proxygap.core.records import write_records
from proxygap.core.rows import BAD_ROWS_SHOWN, BadRow
from proxygap.plan import catalog
from proxygap.plan.model_sets import COMMAND_SETS
from proxygap.plan.params import model_code_hash
from proxygap.refine.auditors.base import audit_rows
from proxygap.refine.items import Item, Judged, read_items
from proxygap.refine.metrics.base import score_rows


@dataclass(frozen=True)
class Choice:
    """An auditor or a metric, as the options give it."""

    name: str
    model: str | None
    models: str
    settings: list[str]
    cache: Path | None

    def resolve(self, table: Mapping[str, str]) -> tuple[Component, Cache]:
        if self.models not in COMMAND_SETS:
            choices = did_you_mean(self.models, COMMAND_SETS)
            raise InputError(f"--models: unknown set '{self.models}'; {choices}")
        settings = {
            **COMMAND_SETS[self.models].defaults(self.name),
            **({"model": self.model} if self.model else {}),
            **{key: None if text == "null" else text for key, text in pairs(self.settings).items()},
        }
        part = catalog.choose(table, self.name, settings)
        return part, Cache(self.cache).within(model_code_hash((part.target,)))


@dataclass(frozen=True)
class Request:
    file: Path
    out: Path
    choice: Choice
    columns: list[str]


def audit_file(request: Request) -> None:
    part, rows, cache = _prepare(request, catalog.AUDITORS)
    audits = audit_rows(rows, name=part.name, auditor=part.build(), cache=cache)
    _save(request.out, audits)
    flags = [sentence.flagged for audit in audits for sentence in audit.sentences or []]
    print(f"{part.name}: {sum(flags)} of {len(flags)} sentences flagged; {_counts(audits)}")
    if missing := sum(len(audit.missing or []) for audit in audits):
        print(f"{missing} of the sources' main names are missing from the summaries")
    print(f"Wrote {request.out}")


def score_file(request: Request) -> None:
    part, rows, cache = _prepare(request, catalog.METRICS)
    scores = score_rows(rows, name=part.name, metric=part.build(), cache=cache)
    _save(request.out, scores)
    values = [row.score for row in scores if row.score is not None]
    read = [row.source_read for row in scores if row.source_read is not None]
    mean = (
        f"mean {fmean(values):.4f}, from {fmean(read):.0%} of the source" if values else "no mean"
    )
    print(f"{scores[0].metric}: {mean}; {_counts(scores)}")
    print(f"Signature: {scores[0].signature}\nWrote {request.out}")


def _prepare(
    request: Request, table: Mapping[str, str]
) -> tuple[Component, list[Item | BadRow], Cache]:
    """Everything that can be refused before a model loads."""
    part, cache = request.choice.resolve(table)
    rows = read_items(request.file, pairs(request.columns))
    require_writable(request.out, request.file)
    return part, rows, cache


def pairs(options: Sequence[str]) -> dict[str, str]:
    for option in options:
        if "=" not in option:
            raise InputError(f"'{option}' must have the form NAME=VALUE")
    return dict(option.split("=", 1) for option in options)


def require_writable(out: Path, given: Path) -> None:
    if out.exists() and not out.is_file():
        raise InputError(f"--out {out}: is not a plain file")
    if out.exists() and out.samefile(given):
        raise InputError(f"--out {out}: this is the input file")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"--out {out}: cannot write in {folder}")


def _save(out: Path, records: Sequence[Judged]) -> None:
    write_records(out, records)
    for record in [record for record in records if record.error][:BAD_ROWS_SHOWN]:
        print(f"row {record.id} failed: {record.error}", file=sys.stderr)


def _counts(records: Sequence[Judged]) -> str:
    failed = sum(record.error is not None for record in records)
    return f"rows: {len(records) - failed} done, {failed} failed"
