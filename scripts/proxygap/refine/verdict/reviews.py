"""What the referee says of a text. A verdict needs nothing else, not even the source."""

from proxygap.core.records import Record
from proxygap.refine.items import Judged


class ReviewedSentence(Record):
    text: str
    start: int
    end: int
    supported: bool
    entailment: float
    evidence_at: int
    """The words of the source before the nearest passage."""
    similarity: float
    """The cosine to that passage."""
    copied: float
    """The share of its words that stand in runs which the source has too."""
    facts: list[str]
    """The stems of its specific words."""
    details: list[str]
    """Those of them that are names or numbers of the source."""


class Review(Judged):
    sentences: list[ReviewedSentence] | None = None
    wrong_source: float | None = None
    """A control: the mean entailment against another row's source."""


class DepthReview(Review):
    depth: int
