"""`audit` and `score`: check the request, call what the rules call, and sum up."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from proxygap.api.choice import Choice
from proxygap.api.inputs import Data, PathName, as_origin
from proxygap.api.outputs import require_writable
from proxygap.core.records import write_records
from proxygap.core.rows import BAD_ROWS_SHOWN, BadRow
from proxygap.plan import catalog
from proxygap.refine.auditors.base import Audit, audit_rows
from proxygap.refine.items import Item, Judged, read_items
from proxygap.refine.metrics.base import Score, score_rows


def audit(
    data: Data,
    *,
    auditor: str = "evidence",
    model: str | None = None,
    models: str = "large",
    columns: Mapping[str, str] | None = None,
    settings: Mapping[str, Any] | None = None,
    cache: PathName | None = None,
    out: PathName | None = None,
    verbose: bool = False,
) -> list[Audit]:
    """Flag the sentences of each `summary` that its `source` does not support.

    There is one record for each row that is not blank, in order. A bad row's has an `error`.
    """
    part, answers = Choice(auditor, model, models, settings, cache).resolve(catalog.AUDITORS)
    rows = _read(data, columns, out)
    audits = audit_rows(rows, name=part.name, auditor=part.build(), cache=answers)
    _deliver(audits, out, _audit_summary(audits) if verbose else None)
    return audits


def score(
    data: Data,
    *,
    metric: str,
    model: str | None = None,
    models: str = "large",
    columns: Mapping[str, str] | None = None,
    settings: Mapping[str, Any] | None = None,
    cache: PathName | None = None,
    out: PathName | None = None,
    verbose: bool = False,
) -> list[Score]:
    """Score each `summary` against its `source`, or its `reference`.

    There is one record for each row that is not blank, in order. A bad row's has an `error`.
    """
    part, answers = Choice(metric, model, models, settings, cache).resolve(catalog.METRICS)
    rows = _read(data, columns, out)
    scores = score_rows(rows, name=part.name, metric=part.build(), cache=answers)
    _deliver(scores, out, _score_summary(scores) if verbose else None)
    return scores


def _read(
    data: Data, columns: Mapping[str, str] | None, out: PathName | None
) -> list[Item | BadRow]:
    origin = as_origin(data, "data")
    rows = read_items(origin, columns or {})
    if out:
        require_writable(Path(out), origin)
    return rows


def _deliver(records: Sequence[Judged], out: PathName | None, summary: str | None) -> None:
    if out:
        write_records(Path(out), records)
    if summary:
        for record in [record for record in records if record.error][:BAD_ROWS_SHOWN]:
            print(f"row {record.id} failed: {record.error}", file=sys.stderr)
        print(f"{summary}\nWrote {out}" if out else summary)


def _audit_summary(audits: Sequence[Audit]) -> str:
    flags = [sentence.flagged for one in audits for sentence in one.sentences or []]
    text = f"{audits[0].auditor}: {sum(flags)} of {len(flags)} sentences flagged; {_counts(audits)}"
    if missing := sum(len(one.missing or []) for one in audits):
        text += f"\n{missing} of the sources' main names are missing from the summaries"
    return text


def _score_summary(scores: Sequence[Score]) -> str:
    values = [row.score for row in scores if row.score is not None]
    read = [row.source_read for row in scores if row.source_read is not None]
    mean = (
        f"mean {fmean(values):.4f}, from {fmean(read):.0%} of the source" if values else "no mean"
    )
    return f"{scores[0].metric}: {mean}; {_counts(scores)}\nSignature: {scores[0].signature}"


def _counts(records: Sequence[Judged]) -> str:
    failed = sum(record.error is not None for record in records)
    return f"rows: {len(records) - failed} done, {failed} failed"
