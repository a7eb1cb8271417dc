"""Records of a refinement loop with chosen scores, for testing what is computed from records."""

from support import cluster

from proxygap.core.hashing import digest
from proxygap.refine.auditors.base import Audit, AuditedSentence
from proxygap.refine.metrics.base import Score
from proxygap.refine.rounds import Round
from proxygap.refine.summaries import Summary

CLUSTERS = [cluster(f"c{number}") for number in range(10)]


def summary(one, depth, text=None, **fields):
    text = text or f"Version {depth} of {one.id}."
    defaults = {"summary": text, "raw": text, "signature": "writer"}
    return Summary(id=one.id, depth=depth, source_hash=one.source_hash, **defaults | fields)


def about(row):
    return {"id": row.id, "source_hash": row.source_hash, "summary_hash": digest(row.summary)}


def audit(row, *, flagged):
    sentence = AuditedSentence(
        text=row.summary, start=0, end=len(row.summary), support=0.5, flagged=flagged
    )
    return Audit(**about(row), signature="auditor", auditor="truncated", sentences=[sentence])


def round_of(depth, scores, text=None):
    """`scores` maps a metric to one value for all rows, or to a value for each; None fails."""
    summaries = [summary(one, depth, text) for one in CLUSTERS]
    return Round(
        summaries,
        {"truncated": [audit(row, flagged=depth == 0) for row in summaries]},
        {
            name: [
                Score(
                    **about(row),
                    metric=name,
                    substitute=None,
                    signature=name,
                    score=value,
                    error="failed" if value is None else None,
                )
                for row, value in zip(
                    summaries, values if isinstance(values, list) else [values] * 10, strict=True
                )
            ]
            for name, values in scores.items()
        },
    )
