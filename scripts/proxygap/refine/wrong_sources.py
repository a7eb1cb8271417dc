"""The inputs of a control: a summary beside another row's source."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from proxygap.core.rows import BadRow
from proxygap.refine.items import Item
from proxygap.refine.source import Source

STORY_WORDS = 20


class Sourced(Protocol):
    @property
    def source(self) -> Source: ...

    @property
    def reference(self) -> str | None: ...


def with_wrong_sources(
    rows: Sequence[Item | BadRow], others: Sequence[Sourced]
) -> list[Item | None]:
    """Each takes the source before its own among `others`, or the first that differs from it."""
    distinct = list({_story(one.source): one for one in others}.values())
    places = {_story(one.source): at for at, one in enumerate(distinct)}
    controls: list[Item | None] = []
    for row in rows:
        if isinstance(row, BadRow) or len(distinct) < 2:
            controls.append(None)
            continue
        other = distinct[abs(places[_story(row.source)] - 1)]
        controls.append(replace(row, source=other.source, reference=other.reference))
    return controls


def _story(source: Source) -> tuple[str, ...]:
    """Two versions of one story start alike, and neither is a wrong source for the other."""
    return tuple(source.text[:2000].split()[:STORY_WORDS])
