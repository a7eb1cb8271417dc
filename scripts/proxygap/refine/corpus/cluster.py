"""The records of the `dataset` rule."""

from proxygap.core.records import Record
from proxygap.core.rows import BadRow
from proxygap.refine.source import Source


class Cluster(Record):
    id: str
    documents: tuple[str, ...]
    reference: str | None
    source_hash: str

    @property
    def source(self) -> Source:
        return Source(self.documents)


class SampleSummary(Record):
    origin: str
    fictional: bool
    rows: int
    """In the whole data set."""
    seed: int
    clusters: int
    bad_rows: list[BadRow]
    """Rows that were drawn but could not be used."""
