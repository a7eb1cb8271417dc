"""Read a user's file of texts before and after a revision."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from proxygap.core.cells import Column, Origin
from proxygap.core.errors import InputError, RowError
from proxygap.core.records import RowId
from proxygap.core.rows import BadRow, checked_text, has_words, parse_rows, refuse_if_mostly_bad
from proxygap.core.tables import read_table, renamed
from proxygap.refine import items
from proxygap.refine.items import MAX_SUMMARY_CHARACTERS
from proxygap.refine.source import Source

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


def _score(name: str, value: Any) -> float:
    if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value.strip()):
        value = value.replace(",", ".")
    try:
        if abs(score := float(value)) < MAX_SCORE:
            return score
    except TypeError, ValueError, OverflowError:
        pass
    raise RowError(f"{name} must be a number, not {value!r:.40}")
