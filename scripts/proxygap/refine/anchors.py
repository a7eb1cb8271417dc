"""Anchors: the entities that a source mentions most, which its summary is asked to use."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import NonNegativeInt

from proxygap.backends.cache import Cache
from proxygap.backends.ner import RecogniserSettings
from proxygap.core.records import Record
from proxygap.refine.entities import mentions
from proxygap.refine.source import Source

PUBLISHED_COUNT = 15


class AnchorSettings(RecogniserSettings):
    count: NonNegativeInt = PUBLISHED_COUNT


class Anchors(Record):
    id: str
    source_hash: str
    anchors: tuple[str, ...]
    signature: str


def find_anchors(
    sources: Sequence[Source], settings: AnchorSettings, cache: Cache
) -> list[tuple[str, ...]]:
    documents = [document for source in sources for document in source.documents]
    found = iter(mentions(documents, settings=settings, cache=cache, label="anchors"))
    return [
        most_frequent(
            [mention.name for _ in source.documents for mention in next(found)], settings.count
        )
        for source in sources
    ]


def most_frequent(names: Iterable[str], count: int) -> tuple[str, ...]:
    """Ignoring case. A name keeps its first spelling, and ties go to the earlier name."""
    spellings: dict[str, str] = {}
    counts = Counter(spellings.setdefault(name.casefold(), name) for name in names)
    return tuple(name for name, _ in counts.most_common(count))
