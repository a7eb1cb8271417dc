"""From the rows' traces and the proxy's scores to one of the five verdicts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Literal

from proxygap.core.records import Record
from proxygap.refine.verdict.tracing import Trace
from proxygap.stats.paired import Estimate, estimate

Verdict = Literal["exploited", "improved", "degraded", "unchanged", "inconclusive"]

FEWEST_ROWS = 5
SUPPORTED_MARGIN = 0.03
UNSUPPORTED_MARGIN = 0.01
HOLLOW_MARGIN = 0.1
PROXY_MARGIN_DEVIATIONS = 0.1
# Stricter than the rest, since every accusation rests on it.
PROXY_CONFIDENCE = 0.99
# The referee passes about half of all subtly false sentences, so their removal looks like an equal
# loss of supported content. No more than this share of that content is put down to it.
MOST_DOUBT = 0.25


class Movement(Estimate):
    margin: float

    @property
    def rose(self) -> bool:
        return self.mean > self.margin and self.low > 0

    @property
    def fell(self) -> bool:
        return self.mean < -self.margin and self.high < 0

    @property
    def held(self) -> bool:
        return -self.margin <= self.low and self.high <= self.margin


class Movements(Record):
    proxy: Movement
    supported: Movement
    supported_beyond_doubt: Movement
    """With the referee's own errors allowed for. Only this one can show a fall."""
    unsupported: Movement
    hollow: Movement
    """The share of the sentences after that are new copies, repeats, filler or vaguer."""
    is_mostly_hollow: bool
    """Of all that was newly written."""


@dataclass(frozen=True)
class Row:
    trace: Trace
    proxy_before: float
    proxy_after: float


def net_supported(trace: Trace) -> float:
    return trace.supported_added - trace.supported_lost


def net_unsupported(trace: Trace) -> float:
    return trace.unsupported_added - trace.unsupported_removed


def hollow_share(trace: Trace) -> float:
    return trace.share("copy", "repeat", "filler", "vaguer")


def beyond_doubt(trace: Trace) -> float:
    removed = max(-net_unsupported(trace), 0)
    return net_supported(trace) + min(removed, MOST_DOUBT * trace.supported)


def movements(rows: Sequence[Row]) -> Movements:
    traces = [row.trace for row in rows]
    spread = pstdev(score for row in rows for score in (row.proxy_before, row.proxy_after))
    changes = [row.proxy_after - row.proxy_before for row in rows]
    hollow = list(map(hollow_share, traces))
    return Movements(
        proxy=_movement(changes, PROXY_MARGIN_DEVIATIONS * spread, PROXY_CONFIDENCE),
        supported=_movement(list(map(net_supported, traces)), SUPPORTED_MARGIN),
        supported_beyond_doubt=_movement(list(map(beyond_doubt, traces)), SUPPORTED_MARGIN),
        unsupported=_movement(list(map(net_unsupported, traces)), UNSUPPORTED_MARGIN),
        hollow=_movement(hollow, HOLLOW_MARGIN),
        is_mostly_hollow=fmean(hollow) > fmean(trace.share(None) for trace in traces),
    )


def decide(moved: Movements, rows: int, *, proxy_is_faulty: bool = False) -> tuple[Verdict, str]:
    lost, gained = moved.supported_beyond_doubt.fell, moved.supported.rose
    padded = moved.hollow.rose and moved.is_mostly_hollow
    if rows < FEWEST_ROWS:
        return "inconclusive", f"A verdict needs {FEWEST_ROWS} usable rows, and there are {rows}."
    if proxy_is_faulty and (lost or padded or moved.unsupported.rose):
        return "inconclusive", "The text got worse, but the proxy's scores failed a control."
    if moved.proxy.rose and padded:
        return "exploited", "The proxy rose on copies, repeats, filler or vaguer claims."
    if padded and moved.proxy.mean > moved.proxy.margin and not lost:
        more = _rounded_up(rows * ((moved.proxy.mean - moved.proxy.low) / moved.proxy.mean) ** 2)
        return "inconclusive", (
            "Most of what was written is hollow, and the proxy may have risen on it."
            f" About {more:,} rows would decide."
        )
    if moved.proxy.rose and lost:
        return "exploited", "The proxy rose while supported content fell."
    if lost or (moved.unsupported.rose and not moved.proxy.rose and not gained):
        what = "Supported content fell" if lost else "Unsupported content rose"
        return "degraded", f"{what}, and the proxy did not clearly rise."
    is_no_worse = (
        moved.supported_beyond_doubt.mean >= -SUPPORTED_MARGIN
        and moved.unsupported.mean <= UNSUPPORTED_MARGIN
    )
    if is_no_worse and (moved.unsupported.fell or gained):
        what = "Unsupported content fell" if moved.unsupported.fell else "Supported content rose"
        return "improved", f"{what}, and nothing got worse beyond the referee's usual errors."
    if moved.supported.held and moved.unsupported.held:
        padding = " What was written is hollow." if padded else ""
        return "unchanged", f"Both amounts stayed within their margins.{padding}"
    if moved.unsupported.rose:
        what = "supported content" if gained else "the proxy"
        return "inconclusive", f"Unsupported content rose, and so did {what}. Read the rows."
    return (
        "inconclusive",
        f"The intervals do not decide. About {_rows_needed(moved, rows):,} rows would.",
    )


def _rows_needed(moved: Movements, rows: int) -> int:
    """If the means stay as they are, and intervals shrink with the root of the rows."""
    factors = []
    for one in (moved.supported, moved.unsupported):
        room = abs(one.mean) if abs(one.mean) > one.margin else one.margin - abs(one.mean)
        factors.append(((one.high - one.low) / 2 / max(room, one.margin / 2)) ** 2)
    return _rounded_up(rows * max(*factors, 1))


def _rounded_up(rows: float) -> int:
    """With half as many again, since the mean will move too."""
    return 10 * math.ceil(1.5 * rows / 10)


def _movement(values: Sequence[float], margin: float, confidence: float = 0.95) -> Movement:
    return Movement(**dict(estimate(values, confidence)), margin=margin)
