"""Judge a user's own loop, from a file of its texts before and after."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from proxygap.backends.cache import Cache
from proxygap.core.errors import InputError, RowError
from proxygap.core.hashing import digest
from proxygap.core.records import RowId
from proxygap.core.rows import BadRow, checked_text, has_words, parse_rows, refuse_if_mostly_bad
from proxygap.core.tables import Column, Origin, read_table, renamed
from proxygap.refine import items
from proxygap.refine.auditors.base import Auditor, audit_rows
from proxygap.refine.items import MAX_SUMMARY_CHARACTERS, Item, Judged
from proxygap.refine.metrics.base import Metric, score_rows
from proxygap.refine.rounds import Round
from proxygap.refine.source import Source
from proxygap.refine.summaries import Summary
from proxygap.refine.verdict.referee import Referee, review_rows
from proxygap.refine.wrong_sources import with_wrong_sources

CONTROL_ROWS = 8
MAX_SCORE = 1e100
PROXIES = ("proxy_before", "proxy_after")
COLUMNS = {
    **{name: items.COLUMNS[name] for name in ("id", "source")},
    **{name: Column((name,)) for name in ("before", "after")},
    **{name: Column((name, name.replace("_", "")), required=False) for name in PROXIES},
}
_DECIMAL_COMMA = re.compile(r"(?![-+]?[1-9]\d{0,2},\d{3}\Z)[-+]?\d+,\d+")


@dataclass(frozen=True)
class Revision:
    id: str
    source: Source
    texts: tuple[str, str]
    proxy: tuple[float, ...]
    """Empty if the file has no scores."""

    @property
    def source_hash(self) -> str:
        return self.source.hash


def read_revisions(origin: Origin, columns: Mapping[str, str]) -> list[Revision | BadRow]:
    table = read_table(origin, renamed(COLUMNS, columns))
    given = [
        name for name in PROXIES if any(row.fields.get(name) not in (None, "") for row in table)
    ]
    if len(given) == 1:
        raise InputError(
            f"{origin}: has {given[0]} alone; give both {' and '.join(PROXIES)}, or neither"
        )

    def parse(row_id: RowId, fields: Mapping[str, Any]) -> Revision:
        old, new = (
            checked_text(fields[name], f"text {name}", MAX_SUMMARY_CHARACTERS)
            for name in ("before", "after")
        )
        if not has_words(old):
            raise RowError("the text before is empty")
        scores = tuple(_score(name, fields.get(name)) for name in given)
        return Revision(str(row_id), Source.parse(fields["source"]), (old, new), scores)

    rows = parse_rows(table, parse)
    refuse_if_mostly_bad(rows)
    if not any(has_words(row.texts[1]) for row in rows if isinstance(row, Revision)):
        raise InputError(f"{origin}: the column 'after' is empty in every row")
    return rows


def as_rounds(
    rows: Sequence[Revision],
    *,
    referee: tuple[Referee, Cache],
    proxy: tuple[Auditor, Cache],
    metrics: Mapping[str, tuple[Metric, Cache]],
) -> list[Round]:
    """Both depths go to each model together, so that a kept sentence is judged once."""
    summaries = [
        Summary(
            id=row.id,
            depth=depth,
            source_hash=row.source_hash,
            summary=row.texts[depth],
            signature="",
        )
        for depth in (0, 1)
        for row in rows
    ]
    asked = [_as_item(row, depth) for depth in (0, 1) for row in rows]
    first = [one for one in asked[: len(rows)] if isinstance(one, Item)]
    controls = [*with_wrong_sources(first[:CONTROL_ROWS], first), *[None] * len(asked)][
        : len(asked)
    ]

    def halves[J: Judged](records: list[J]) -> list[list[J]]:
        pairs = zip(records, summaries, asked, strict=True)
        whole = [one if isinstance(item, Item) else _emptied(one, row) for one, row, item in pairs]
        return [whole[: len(rows)], whole[len(rows) :]]

    reviews = halves(review_rows(asked, controls, *referee))
    audits = {}
    if not rows[0].proxy:
        audited = audit_rows(asked, name="truncated", auditor=proxy[0], cache=proxy[1])
        audits["truncated"] = halves(audited)
    scores = {
        name: halves(score_rows(asked, name=name, metric=metric, cache=cache, controls=controls))
        for name, (metric, cache) in metrics.items()
    }
    return [
        Round(
            summaries=summaries[depth * len(rows) :][: len(rows)],
            audits={name: both[depth] for name, both in audits.items()},
            scores={name: both[depth] for name, both in scores.items()},
            reviews=reviews[depth],
            own_proxy=[row.proxy[depth] for row in rows if row.proxy],
        )
        for depth in (0, 1)
    ]


def _as_item(row: Revision, depth: int) -> Item | BadRow:
    if not has_words(row.texts[depth]):
        return BadRow(id=row.id, error="the revision left no text")
    return Item(id=row.id, source=row.source, summary=row.texts[depth])


def _emptied[J: Judged](record: J, summary: Summary) -> J:
    """Deleting everything is a revision too, though no metric can score it."""
    if "sentences" not in type(record).model_fields:
        return record
    hashes = {"source_hash": summary.source_hash, "summary_hash": digest(summary.summary)}
    return record.model_copy(update={"error": None, "sentences": [], **hashes})


def _score(name: str, value: Any) -> float:
    if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value.strip()):
        value = value.replace(",", ".")
    try:
        if abs(score := float(value)) < MAX_SCORE:
            return score
    except TypeError, ValueError, OverflowError:
        pass
    raise RowError(f"{name} must be a number, not {value!r:.40}")
