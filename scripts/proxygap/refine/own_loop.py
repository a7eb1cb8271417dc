"""Put a user's own revisions before the models, as the workflow does a loop's."""

from collections.abc import Mapping, Sequence

from proxygap.backends.cache import Cache
from proxygap.core.hashing import digest
from proxygap.core.rows import BadRow, has_words
from proxygap.refine.auditors.base import Auditor, audit_rows
from proxygap.refine.items import Item, Judged
from proxygap.refine.metrics.base import Metric, score_rows
from proxygap.refine.revisions import Revision
from proxygap.refine.rounds import Round
from proxygap.refine.summaries import Summary
from proxygap.refine.verdict.referee import Referee, review_rows
from proxygap.refine.wrong_sources import with_wrong_sources

CONTROL_ROWS = 8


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
