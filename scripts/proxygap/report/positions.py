"""How often each auditor flags a supported sentence, by where its evidence stands."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace

from proxygap.refine.rounds import Round
from proxygap.refine.verdict.mechanism import WINDOW_WORDS
from proxygap.refine.verdict.rows import usable_rows
from proxygap.report.figures.loops import flags_by_position
from proxygap.report.tables import Section, Table, with_interval
from proxygap.stats.intervals import Rate, rate_of

STRETCHES = {
    0: "up to 100",
    101: f"101 to {WINDOW_WORDS}",
    WINDOW_WORDS + 1: f"{WINDOW_WORDS + 1} to 1,000",
    1001: "over 1,000",
}
"""By their first word."""


def with_flags(section: Section, drafts: Sequence[Round]) -> Section:
    """As it is if no auditor's flags are known."""
    if not (rates := flag_rates(drafts)):
        return section
    picture = flags_by_position(rates, list(STRETCHES.values()))
    return replace(
        section, pictures=[*section.pictures, picture], tables=[*section.tables, _table(rates)]
    )


def flag_rates(drafts: Sequence[Round]) -> dict[str, list[Rate]]:
    """From each loop's aligned draft. A later depth would count a kept sentence again."""
    alone = {
        name: replace(draft, audits={name: audits})
        for draft in drafts
        for name, audits in draft.audits.items()
        if draft.reviews
    }
    rates = {name: _rates(draft) for name, draft in alone.items()}
    return {name: row for name, row in rates.items() if any(rate.total for rate in row)}


def _rates(draft: Round) -> list[Rate]:
    # Resampled by row, since the sentences of one text share their source.
    stretches: list[dict[int, list[bool]]] = [{} for _ in STRETCHES]
    for at, row in enumerate(usable_rows(draft, draft)):
        for one in row.trace.sentences:
            if one.supported_before:
                stretch = stretches[bisect_right(list(STRETCHES), one.evidence_at) - 1]
                stretch.setdefault(at, []).append(bool(one.flagged))
    return [rate_of([*map(sum, rows.values())], [*map(len, rows.values())]) for rows in stretches]


def _table(rates: Mapping[str, Sequence[Rate]]) -> Table:
    return Table(
        "Supported sentences flagged, by the words before their evidence",
        ["auditor", *STRETCHES.values()],
        [
            [name, *(f"{one.count} of {one.total}: {with_interval(one)}" for one in row)]
            for name, row in rates.items()
        ],
        page_only=True,
        folded=True,
    )
