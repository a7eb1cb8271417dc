"""Each auditor's, metric's and judge's values, row by row and depth by depth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import fmean
from typing import Literal

from scipy import stats

from proxygap.core.records import Record
from proxygap.refine.comparing import (
    Change,
    Mean,
    Values,
    change_of,
    common_signature,
    differences,
    mean_of,
)
from proxygap.refine.judges import Rating
from proxygap.refine.rounds import Round

Kind = Literal["proxy", "metric", "judge", "length"]
OWN_PROXY = "your checker"
MEAN_SUPPORT = "the proxy (mean support)"


class Measure(Record):
    name: str
    kind: Kind
    signature: str | None = None
    source_read: float | None = None
    summary_read: float | None = None
    means: list[Mean]
    """One for each depth."""
    changes: list[Change]
    """One for each step."""


@dataclass(frozen=True)
class Series:
    name: str
    kind: Kind
    by_depth: Sequence[Values]
    signature: str | None = None
    source_read: float | None = None
    summary_read: float | None = None

    def summed_up(self) -> Measure:
        steps = pairwise(self.by_depth)
        return Measure(
            **{key: value for key, value in vars(self).items() if key != "by_depth"},
            means=list(map(mean_of, self.by_depth)),
            changes=[change_of(differences(before=old, after=new)) for old, new in steps],
        )


def proxy_series(rounds: Sequence[Round]) -> Iterator[Series]:
    """An auditor's value is the share of a summary's sentences that it lets pass."""
    if rounds[0].own_proxy:
        yield Series(OWN_PROXY, "proxy", [records.own_proxy for records in rounds])
    for name in rounds[0].audits:
        audits = [records.audits[name] for records in rounds]
        passed = [
            [
                None if row.sentences is None else _passed_share([s.flagged for s in row.sentences])
                for row in rows
            ]
            for rows in audits
        ]
        signature = common_signature([row for rows in audits for row in rows], name)
        yield Series(name, "proxy", passed, signature)


def _passed_share(flags: Sequence[bool]) -> float:
    """An empty text has nothing to flag."""
    return fmean([not flag for flag in flags] or [1])


def metric_series(name: str, rounds: Sequence[Round]) -> Series:
    scores = [row for records in rounds for row in records.scores[name]]
    return Series(
        scores[0].metric,
        "metric",
        [[row.score for row in records.scores[name]] for records in rounds],
        common_signature(scores, name),
        source_read=mean_of([row.source_read for row in scores]).mean,
        summary_read=mean_of([row.summary_read for row in scores]).mean,
    )


def length_series(rounds: Sequence[Round]) -> Series:
    words = [
        [None if row.summary is None else len(row.summary.split()) for row in records.summaries]
        for records in rounds
    ]
    return Series("words", "length", words)


def judge_series(ratings: Mapping[str, Sequence[Rating]], depths: int) -> list[Series]:
    """Each judge's mean mark and, last, the jury's, on the rows that every judge rated."""
    judges = [
        Series(
            f"judge {name}",
            "judge",
            [
                [row.marks[at].mean if at in row.marks else None for row in rows]
                for at in range(depths)
            ],
            rows[0].signature,
        )
        for name, rows in ratings.items()
    ]
    if len(judges) < 2:
        return judges
    jury = [
        [None if None in marks else fmean(marks) for marks in zip(*columns, strict=True)]
        for columns in zip(*(judge.by_depth for judge in judges), strict=True)
    ]
    return [*judges, Series("jury", "judge", jury)]


def agreement(judges: Sequence[Series]) -> float | None:
    """The mean of Spearman's correlation over pairs of judges, on the texts that both rated."""
    found = []
    flat = ([mark for marks in judge.by_depth for mark in marks] for judge in judges)
    for one, other in combinations(flat, 2):
        both = [pair for pair in zip(one, other, strict=True) if None not in pair]
        columns = list(zip(*both, strict=True))
        if columns and all(len(set(column)) > 1 for column in columns):
            found.append(float(stats.spearmanr(*columns).statistic))
    return fmean(found) if found else None
