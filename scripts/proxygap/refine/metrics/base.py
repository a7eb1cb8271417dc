"""What a metric is, and the record of its work."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import model_name
from proxygap.core.errors import RowError
from proxygap.core.records import Record
from proxygap.core.rows import BadRow
from proxygap.refine.items import Item, Judged, judge_rows

NO_REFERENCE = "the row has no reference summary"


class Measurement(Record):
    score: float
    source_read: float = Field(ge=0, le=1)
    summary_read: float = Field(ge=0, le=1)


class Metric(Protocol):
    @property
    def signature(self) -> str: ...

    @property
    def substitute(self) -> str | None:
        """The checkpoint's name, if it is not the one that the metric was published with."""

    def measure(self, *, items: Sequence[Item], cache: Cache) -> Sequence[Measurement | RowError]:
        """One result for each item, in order."""


class Score(Judged):
    metric: str
    substitute: str | None
    score: float | None = None
    source_read: float | None = None
    summary_read: float | None = None
    wrong_source: float | None = None
    """A control: the score against another row's source and reference."""


class DepthScore(Score):
    depth: int


def substitute_for(official: str, model: str) -> str | None:
    name = model_name(model)
    return None if name == official else Path(name).resolve().name


def shown_name(name: str, substitute: str | None) -> str:
    return f"{name}[{substitute}]" if substitute else name


def score_rows(
    rows: Sequence[Item | BadRow],
    *,
    name: str,
    metric: Metric,
    cache: Cache,
    controls: Sequence[Item | None] = (),
) -> list[Score]:
    """`controls` has, for some of the rows, the same summary with a wrong source."""
    shared = {
        "metric": shown_name(name, metric.substitute),
        "substitute": metric.substitute,
        "signature": metric.signature,
    }
    asked = {at: control for at, control in enumerate(controls) if control}
    judged = list(
        judge_rows([*rows, *asked.values()], lambda items: metric.measure(items=items, cache=cache))
    )
    wrong = {at: one.score for at, (_, one) in zip(asked, judged[len(rows) :], strict=True) if one}
    return [
        Score.model_validate(
            {**shared, **fields, **dict(measured or {}), "wrong_source": wrong.get(at)}
        )
        for at, (fields, measured) in enumerate(judged[: len(rows)])
    ]
