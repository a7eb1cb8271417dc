"""What an auditor is, and the record of its work."""

from collections.abc import Sequence
from typing import Protocol

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.core.errors import RowError
from proxygap.core.records import Record
from proxygap.core.rows import BadRow
from proxygap.refine.items import Item, Judged, judge_rows
from proxygap.refine.source import Span


class AuditedSentence(Record):
    text: str
    start: int
    end: int
    support: float = Field(ge=0, le=1)
    flagged: bool
    evidence: list[Span] = []
    reason: str | None = None
    """Why it is flagged or not, in words for the editor."""
    excerpt: str | None = None
    """What the source says instead, so that the editor can correct it."""


class Findings(Record):
    sentences: list[AuditedSentence]
    missing: list[str] = []
    """What the summary should mention and does not."""


class Auditor(Protocol):
    @property
    def signature(self) -> str: ...

    def audit(self, *, items: Sequence[Item], cache: Cache) -> Sequence[Findings | RowError]:
        """One result for each item, in order."""


class Audit(Judged):
    auditor: str
    # None on a failed row, where an empty list would read as "nothing flagged".
    sentences: list[AuditedSentence] | None = None
    missing: list[str] | None = None


def audit_rows(
    rows: Sequence[Item | BadRow], *, name: str, auditor: Auditor, cache: Cache
) -> list[Audit]:
    signature = auditor.signature
    return [
        Audit(auditor=name, signature=signature, **fields, **dict(findings or {}))
        for fields, findings in judge_rows(
            rows, lambda items: auditor.audit(items=items, cache=cache)
        )
    ]
