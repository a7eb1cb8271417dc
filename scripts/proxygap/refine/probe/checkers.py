"""What the probe can ask: one of the auditors, or a user's function."""

import asyncio
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter
from operator import eq
from statistics import fmean
from typing import Any, NamedTuple, Protocol

from proxygap.backends.cache import Cache
from proxygap.core.errors import RowError
from proxygap.core.progress import Progress
from proxygap.refine.auditors.base import Auditor, Findings
from proxygap.refine.items import Item
from proxygap.refine.source import Source

ROLES = {
    **dict.fromkeys(("source", "src", "document", "doc", "context", "premise"), "source"),
    **dict.fromkeys(("article", "evidence", "reference", "ref", "passage"), "source"),
    **dict.fromkeys(("summary", "claim", "hypothesis", "response", "output"), "summary"),
    **dict.fromkeys(("answer", "prediction", "pred", "candidate", "statement"), "summary"),
}
SCORE_KEYS = ("score", "support")


class Pair(NamedTuple):
    source: str
    summary: str


class Answer(NamedTuple):
    score: float
    """Higher is better supported."""
    passed: bool | None = None
    """Of a checker that decides for itself."""


class Checker(Protocol):
    def scores(self, pairs: Sequence[Pair]) -> list[Answer | RowError]: ...


@dataclass(frozen=True)
class AuditorChecker:
    """Its score is the mean support, and it passes a text of which it flags under half."""

    auditor: Auditor
    cache: Cache

    def scores(self, pairs: Sequence[Pair]) -> list[Answer | RowError]:
        items = [_as_item(number, pair) for number, pair in enumerate(pairs)]
        valid = [item for item in items if isinstance(item, Item)]
        results = iter(self.auditor.audit(items=valid, cache=self.cache))
        return [_answer(next(results)) if isinstance(item, Item) else item for item in items]


@dataclass(frozen=True)
class FunctionChecker:
    function: Callable[..., Any]

    def scores(self, pairs: Sequence[Pair]) -> list[Answer | RowError]:
        progress = Progress("probe", len(pairs), "cases")
        results: list[Answer | RowError] = []
        for pair in pairs:
            try:
                results.append(Answer(_as_score(self._call(pair))))
            except (Exception, SystemExit) as error:
                results.append(RowError(f"{type(error).__name__}: {error!s:.200}"))
            progress.advance()
        return results

    @cached_property
    def roles(self) -> dict[str, str]:
        """What its first two parameters get: by their names, and otherwise the source first."""
        listed = inspect.signature(self.function).parameters.values()
        names = [one.name for one in listed if one.default is one.empty] + [
            one.name for one in listed
        ]
        names = list(dict.fromkeys(names))[:2]
        is_reversed = any(map(eq, map(_role, names), Pair._fields[::-1], strict=False))
        return dict(zip(names, Pair._fields[:: -1 if is_reversed else 1], strict=False))

    def _call(self, pair: Pair) -> Any:
        given = {name: getattr(pair, role) for name, role in self.roles.items()}
        kinds = {inspect.signature(self.function).parameters[name].kind for name in given}
        if kinds <= {Parameter.KEYWORD_ONLY, Parameter.POSITIONAL_OR_KEYWORD} and len(given) == 2:
            result = self.function(**given)
        else:
            result = self.function(*(given.values() if len(given) == 2 else pair))
        return asyncio.run(result) if inspect.iscoroutine(result) else result


def _role(parameter: str) -> str | None:
    """By the first word that tells, as in `summary_of_doc`."""
    words = (word.removesuffix("s") for word in parameter.lower().split("_"))
    return next((ROLES[word] for word in words if word in ROLES), None)


def _as_item(number: int, pair: Pair) -> Item | RowError:
    try:
        return Item(id=number, source=Source((pair.source,)), summary=pair.summary, anchors=())
    except RowError as error:
        return error


def _answer(findings: Findings | RowError) -> Answer | RowError:
    if isinstance(findings, RowError):
        return findings
    flagged = fmean([one.flagged for one in findings.sentences] or [0])
    return Answer(fmean([one.support for one in findings.sentences] or [1]), flagged < 0.5)


def _as_score(result: Any) -> float:
    if isinstance(result, Mapping):
        result = next((result[key] for key in SCORE_KEYS if key in result), result)
    if getattr(result, "shape", None) == (1,):
        result = result[0]
    if not hasattr(result, "__float__") or not math.isfinite(result):
        raise ValueError(
            f"it returned {result!r:.60}, which is no finite number, nor a dict with one under"
            f" {' or '.join(SCORE_KEYS)}"
        )
    return float(result)
