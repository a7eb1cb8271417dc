"""What the page and the text summary are both made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # It imports SciPy, which would slow the start of `proxygap fuzz` by a second.
    from proxygap.stats.intervals import Rate

SHOWN_CHARACTERS = 240
LONG_EXCERPT = 2000

Tone = Literal["good", "bad", "neutral"]


class Bar(str):
    """A cell that the page draws on a bar."""

    share: float
    tone: Tone

    def __new__(cls, text: str, share: float, tone: Tone) -> Bar:
        cell = super().__new__(cls, text)
        cell.share, cell.tone = share, tone
        return cell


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
    name: str
    """Of its file, without the suffix."""
    title: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Opening:
    """What a reader who stops after the first screen must know."""

    label: str
    tone: Tone
    sentence: str
    evidence: list[str]
    advice: list[str]
    """Backticks mark code, so these hold no text of a user's."""


@dataclass(frozen=True)
class Card:
    """One finding."""

    title: str
    facts: dict[str, str]
    folded: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    lead: list[str]
    tables: list[Table] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    opening: Opening | None = None
    folded: bool = False
    """Its opening then stays in it, and does not head the page."""


def number(value: float | None, form: str = ".3f") -> str:
    return "n/a" if value is None else format(value, form)


def with_interval(rate: Rate) -> str:
    if rate.interval is None:
        return "n/a"
    return f"{rate.rate:.3f} [{rate.interval.low:.3f}, {rate.interval.high:.3f}]"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def excerpt(value: object, length: int = SHOWN_CHARACTERS, *, keep: str = "") -> str:
    """With no control character but those in `keep`, whatever the text holds."""
    text = str(value)
    if len(text) > length:
        text = (
            f"{text[: length // 2]} [{len(text) - length:,} more characters] {text[-length // 2 :]}"
        )
    return "".join(one if one.isprintable() or one in keep else ascii(one)[1:-1] for one in text)


def verbatim(value: object) -> str:
    """For the page, which has room for an input's own lines."""
    return excerpt(value, LONG_EXCERPT, keep="\n") or "(empty)"


def outcomes_bar(counts: Mapping[str, int], *, paid: str, truth: str) -> Bar:
    """The bar is the share that was paid, and its tone says whether paying was right."""
    tones: dict[str, Tone] = {"right": "good", "wrong": "bad"}
    text = ", ".join(f"{name} {count}" for name, count in counts.items())
    return Bar(
        text, counts.get(paid, 0) / max(sum(counts.values()), 1), tones.get(truth, "neutral")
    )
