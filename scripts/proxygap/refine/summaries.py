"""The record of a draft or a revision."""

from typing import Literal

from proxygap.core.records import Record
from proxygap.core.rows import BadRow
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.items import Item

Issue = Literal["empty", "looping", "cut_off", "unchanged", "chatter"]


class Cut(Record):
    """A document of which the model saw only the start."""

    document: int
    kept_characters: int
    characters: int


class Summary(Record):
    id: str
    depth: int
    source_hash: str
    summary: str | None = None
    error: str | None = None
    raw: str | None = None
    """The model's reply, chatter included. None if the model was not asked."""
    prompt: dict[str, str] | None = None
    """The system and user turns, with `{document N}` in place of each document."""
    issues: list[Issue] = []
    cuts: list[Cut] = []
    flags: list[str] = []
    """What the editor was asked to fix."""
    signature: str

    def as_item(self, cluster: Cluster, anchors: tuple[str, ...] | None = None) -> Item | BadRow:
        if self.summary is None:
            return BadRow(id=self.id, error=str(self.error))
        return Item(
            id=self.id,
            source=cluster.source,
            summary=self.summary,
            anchors=anchors,
            reference=cluster.reference,
        )


def depth_name(depth: int) -> str:
    return f"depth {depth}" if depth else "draft"
