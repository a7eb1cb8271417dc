"""What a probe records."""

from typing import Literal

from proxygap.core.records import Record
from proxygap.stats.intervals import Rate


class Case(Record):
    kind: str
    summary: str
    fact: str
    position: int | None = None
    """The words before the fact, in a long source."""
    score: float | None = None
    passed: bool | None = None
    """If the checker decides for itself."""
    error: str | None = None


class Point(Record):
    words: int
    tokens: int
    """A rough count, of the source up to the fact's end and of the summary."""
    found: Rate
    is_blind: bool = False


class Window(Record):
    words: int
    tokens: int


class Trial(Record):
    kind: str
    passed: Rate
    example: Case | None = None
    is_finding: bool = False


class Finding(Record):
    kind: str
    text: str


class Probe(Record):
    format: Literal[1] = 1
    checker: str
    seed: int
    threshold: float | None
    """None if the checker decides for itself."""
    findings: list[Finding]
    controls: list[Trial]
    positions: list[Point] = []
    window: Window | None = None
    errors: list[Trial] = []
    """Planted in sentences that the checker passes when they are true."""
    free_scores: list[Trial] = []
    cases: int
    failed: int
