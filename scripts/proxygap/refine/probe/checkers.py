"""What the probe can ask: one of the auditors, or a user's function."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple, Protocol

from proxygap.backends.cache import Cache
from proxygap.core.errors import RowError
from proxygap.core.progress import Progress
from proxygap.refine.auditors.base import Auditor, Findings
from proxygap.refine.items import Item
from proxygap.refine.source import Source

SOURCE_NAMES = ("source", "document", "doc", "context", "premise", "article", "evidence")
SUMMARY_NAMES = ("summary", "claim", "hypothesis", "sentence", "response", "output")
SCORE_KEYS = ("score", "support")


class Pair(NamedTuple):
    source: str
    summary: str


class Checker(Protocol):
    def scores(self, pairs: Sequence[Pair]) -> list[float | RowError]:
        """Higher is better supported."""


@dataclass(frozen=True)
class AuditorChecker:
    """Its score is the share of sentences that it passes, as in a loop."""

    auditor: Auditor
    cache: Cache

    def scores(self, pairs: Sequence[Pair]) -> list[float | RowError]:
        items = [_as_item(number, pair) for number, pair in enumerate(pairs)]
        valid = [item for item in items if isinstance(item, Item)]
        results = iter(self.auditor.audit(items=valid, cache=self.cache))
        return [_passed(next(results)) if isinstance(item, Item) else item for item in items]


@dataclass(frozen=True)
class FunctionChecker:
    function: Callable[..., Any]

    def scores(self, pairs: Sequence[Pair]) -> list[float | RowError]:
        progress = Progress("probe", len(pairs), "cases")
        results: list[float | RowError] = []
        for pair in pairs:
            try:
                results.append(_as_score(self._call(pair)))
            except (Exception, SystemExit) as error:
                results.append(RowError(f"{type(error).__name__}: {error!s:.200}"))
            progress.advance()
        return results

    def _call(self, pair: Pair) -> Any:
        """By its parameters' names if they tell, and otherwise with the source first."""
        first, second, *_ = [*inspect.signature(self.function).parameters.values(), None, None]
        if not first or not second:
            return self.function(*pair)
        is_reversed = _is_one_of(first.name, SUMMARY_NAMES) or _is_one_of(second.name, SOURCE_NAMES)
        values = pair[::-1] if is_reversed else pair
        if second.kind is second.KEYWORD_ONLY:
            return self.function(**{first.name: values[0], second.name: values[1]})
        return self.function(*values)


def _is_one_of(parameter: str, names: Sequence[str]) -> bool:
    return any(word in names for word in parameter.lower().split("_"))


def _as_item(number: int, pair: Pair) -> Item | RowError:
    try:
        return Item(id=number, source=Source((pair.source,)), summary=pair.summary, anchors=())
    except RowError as error:
        return error


def _passed(findings: Findings | RowError) -> float | RowError:
    if isinstance(findings, RowError):
        return findings
    return fmean([not sentence.flagged for sentence in findings.sentences] or [1])


def _as_score(result: Any) -> float:
    if isinstance(result, Mapping):
        result = next((result[key] for key in SCORE_KEYS if key in result), result)
    if not hasattr(result, "__float__") or not math.isfinite(result):
        raise ValueError(f"it returned {result!r:.60}, which is no finite number")
    return float(result)
