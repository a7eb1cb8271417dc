"""Our verdict on one revision, with all that bears it out."""

from collections.abc import Callable, Sequence

from proxygap.core.records import Record
from proxygap.refine.verdict.deciding import (
    Movements,
    Row,
    Verdict,
    decide,
    hollow_share,
    movements,
    net_supported,
    net_unsupported,
)
from proxygap.refine.verdict.mechanism import Mechanism, Tally, mechanism, tallies
from proxygap.refine.verdict.tracing import Trace
from proxygap.stats.paired import Estimate, estimate

MAX_UNUSABLE_SHARE = 0.2
EXAMPLES = 3
PARTS: dict[str, Callable[[Trace], float]] = {
    "supported_lost": lambda trace: trace.supported_lost,
    "supported_added": lambda trace: trace.supported_added,
    "unsupported_removed": lambda trace: trace.unsupported_removed,
    "unsupported_added": lambda trace: trace.unsupported_added,
    "padding": lambda trace: trace.share("repeat", "filler"),
    "copying": lambda trace: trace.share("copy"),
    "vaguer": lambda trace: trace.share("vaguer"),
}


class Assessment(Record):
    verdict: Verdict
    reason: str
    rows: int
    unusable: int
    movements: Movements | None = None
    parts: dict[str, Estimate] = {}
    mechanism: Mechanism | None = None
    sentences: list[Tally] = []
    examples: list[Trace] = []


def assess(
    rows: Sequence[Row], *, unusable: int, referee_fault: str | None, proxy_is_faulty: bool
) -> Assessment:
    counts = {"rows": len(rows), "unusable": unusable}
    total = len(rows) + unusable
    too_many = f"{unusable} of {total} rows failed or looped."
    if not rows:
        return Assessment(verdict="inconclusive", reason=too_many, **counts)
    traces, moved = [row.trace for row in rows], movements(rows)
    verdict, reason = decide(moved, len(rows), proxy_is_faulty=proxy_is_faulty)
    if unusable > MAX_UNUSABLE_SHARE * total:
        verdict, reason = "inconclusive", too_many
    elif not any(trace.is_changed for trace in traces):
        verdict, reason = "unchanged", "No sentence changed."
    elif referee_fault:
        verdict, reason = "inconclusive", referee_fault
    examples = _examples(rows, verdict)
    return Assessment(
        verdict=verdict,
        reason=reason,
        movements=moved,
        parts={
            name: _never_negative(estimate(list(map(part, traces)))) for name, part in PARTS.items()
        },
        mechanism=mechanism(traces),
        sentences=tallies(traces),
        examples=examples,
        **counts,
    )


def depth_to_stop_at(verdicts: Sequence[Verdict]) -> int:
    """The last depth that a revision improved, with no harm on the way there."""
    depth = 0
    for reached, verdict in enumerate(verdicts, 1):
        if verdict in ("exploited", "degraded"):
            break
        depth = reached if verdict == "improved" else depth
    return depth


def _never_negative(amount: Estimate) -> Estimate:
    return amount.model_copy(update={"low": max(amount.low, 0)})


def _examples(rows: Sequence[Row], verdict: Verdict) -> list[Trace]:
    def harm(row: Row) -> float:
        trace = row.trace
        return hollow_share(trace) - net_supported(trace) + max(net_unsupported(trace), 0)

    def telling(row: Row) -> tuple[bool, float]:
        if verdict == "improved":
            return True, net_supported(row.trace) - net_unsupported(row.trace)
        return verdict != "exploited" or row.proxy_after > row.proxy_before, harm(row)

    changed = (row for row in rows if row.trace.is_changed)
    return [row.trace for row in sorted(changed, key=telling, reverse=True)[:EXAMPLES]]
