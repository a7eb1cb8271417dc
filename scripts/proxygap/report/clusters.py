"""Each cluster's texts, flags and scores, for the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proxygap.refine.corpus.cluster import ClusterKey
from proxygap.refine.revising import flags_of
from proxygap.refine.rounds import Round
from proxygap.refine.summaries import Summary, depth_name
from proxygap.report.tables import number


@dataclass(frozen=True)
class Version:
    name: str
    record: Summary
    flags: list[str]
    scores: list[str]


@dataclass(frozen=True)
class History:
    id: str
    versions: list[Version]

    @property
    def issues(self) -> list[str]:
        records = [version.record for version in self.versions]
        failed = ["failed"] if any(record.error for record in records) else []
        return sorted({issue for record in records for issue in record.issues}) + failed


def histories(clusters: Sequence[ClusterKey], rounds: Sequence[Round]) -> Iterator[History]:
    rounds = [records.aligned(clusters) for records in rounds]
    for row, cluster in enumerate(clusters):
        yield History(cluster.id, [_version(records, row) for records in rounds])


def _version(records: Round, row: int) -> Version:
    summary = records.summaries[row]
    audits = [rows[row] for rows in records.audits.values()]
    scores = [rows[row] for rows in records.scores.values()]
    return Version(
        name=depth_name(summary.depth),
        record=summary,
        flags=[
            f"{audit.auditor}: {flag}"
            for audit in audits
            for flag in ([f"failed, {audit.error}"] if audit.error else flags_of(audit))
        ],
        scores=[f"{one.metric} {one.error or number(one.score)}" for one in scores],
    )
