"""The documents that a summary is checked against."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from proxygap.core.cells import nested_cell
from proxygap.core.errors import RowError
from proxygap.core.hashing import digest
from proxygap.core.records import Record
from proxygap.core.rows import checked_text, has_words

SEPARATOR = " ||||| "
MAX_SOURCE_CHARACTERS = 1_000_000


class Span(Record):
    """Characters `start` to `end` of one document. A source given as one text is document 0."""

    document: int
    start: int
    end: int


@dataclass(frozen=True)
class Source:
    documents: tuple[str, ...]

    def __post_init__(self) -> None:
        if not has_words(checked_text(self.text, "source", MAX_SOURCE_CHARACTERS)):
            raise RowError("the source is empty")

    @classmethod
    def parse(cls, value: Any) -> Source:
        """From a file's cell: a text, or a list of documents."""
        if isinstance(value, str) and value.startswith(('["', "['", "[]")):
            value = nested_cell(value)
        documents = value if isinstance(value, list) else [value]
        return cls(tuple(checked_text(text, "source", MAX_SOURCE_CHARACTERS) for text in documents))

    @cached_property
    def text(self) -> str:
        """The documents joined as Multi-News joins them."""
        return SEPARATOR.join(self.documents)

    @cached_property
    def hash(self) -> str:
        return digest(self.text)

    def spans(self, start: int, end: int) -> list[Span]:
        """Where a stretch of `text` lies in the documents."""
        spans = []
        offset = 0
        for index, document in enumerate(self.documents):
            first, last = max(start - offset, 0), min(end - offset, len(document))
            if first < last:
                spans.append(Span(document=index, start=first, end=last))
            offset += len(document) + len(SEPARATOR)
        return spans
