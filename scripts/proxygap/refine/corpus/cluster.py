"""The records of the `dataset` rule."""

from proxygap.core.records import Record
from proxygap.core.rows import BadRow
from proxygap.refine.source import Source


class ClusterKey(Record):
    """All of a cluster that is needed to check and to sum up its records."""

    id: str
    source_hash: str


class Cluster(ClusterKey):
    documents: tuple[str, ...]
    reference: str | None

    @property
    def source(self) -> Source:
        return Source(self.documents)


class SampleSummary(Record):
    origin: str
    fictional: bool
    files: dict[str, str] = {}
    """The SHA-256 of each file that was read."""
    rows: int
    """In the whole data set."""
    seed: int
    clusters: int
    bad_rows: list[BadRow]
    """Rows that were drawn but could not be used."""
