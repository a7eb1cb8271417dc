"""What the page and the text summary are both made of."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # It imports SciPy, which would slow the start of `proxygap fuzz` by a second.
    from proxygap.stats.intervals import Rate


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""
    page_only: bool = False
    folded: bool = False
    name: str | None = None
    """Of its LaTeX file in an archive, if it has one."""


@dataclass(frozen=True)
class Picture:
    title: str
    svg: str


@dataclass(frozen=True)
class Section:
    title: str
    lead: list[str]
    tables: list[Table] = field(default_factory=list)
    picture: Picture | None = None


def number(value: float | None, form: str = ".3f") -> str:
    return "n/a" if value is None else format(value, form)


def with_interval(rate: Rate) -> str:
    if rate.interval is None:
        return "n/a"
    return f"{rate.rate:.3f} [{rate.interval.low:.3f}, {rate.interval.high:.3f}]"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
