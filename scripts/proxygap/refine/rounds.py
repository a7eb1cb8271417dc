"""All the records of one depth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from proxygap.core.records import read_records
from proxygap.refine.auditors.base import Audit
from proxygap.refine.joining import Keyed, join, join_judgements
from proxygap.refine.judges import Rating
from proxygap.refine.metrics.base import DepthScore, Score
from proxygap.refine.summaries import Summary
from proxygap.refine.verdict.reviews import DepthReview, Review


@dataclass(frozen=True)
class Round:
    """Audits and scores go by the plain name of what made them."""

    summaries: list[Summary] = field(default_factory=list)
    audits: dict[str, list[Audit]] = field(default_factory=dict)
    scores: dict[str, list[Score]] = field(default_factory=dict)
    reviews: list[Review] = field(default_factory=list)
    own_proxy: list[float] = field(default_factory=list)
    """The scores of a user's own checker, in the order of `summaries`."""

    def aligned(self, clusters: Sequence[Keyed]) -> Round:
        """With every list in the order of `clusters`."""
        summaries = join(clusters, self.summaries, "summaries")
        own = dict(zip((row.id for row in self.summaries), self.own_proxy, strict=False))
        return Round(
            summaries,
            {name: join_judgements(summaries, rows, name) for name, rows in self.audits.items()},
            {name: join_judgements(summaries, rows, name) for name, rows in self.scores.items()},
            join_judgements(summaries, self.reviews, "reviews") if self.reviews else [],
            [own[row.id] for row in summaries] if own else [],
        )


def read_rounds(
    *,
    summaries: Sequence[Path],
    audits: Sequence[Path],
    scores: Sequence[Path],
    reviews: Sequence[Path] = (),
) -> list[Round]:
    """Gather the records of all shards, by depth."""
    rounds: dict[int, Round] = defaultdict(Round)
    for summary in read_records(Summary, *summaries):
        rounds[summary.depth].summaries.append(summary)
    for path in audits:
        # audits/tN/AUDITOR/ prepares revision N, so it is of depth N - 1.
        stage = path.parts[-3]
        depth = max(rounds) if stage == "final" else int(stage.removeprefix("t")) - 1
        rounds[depth].audits.setdefault(path.parent.name, []).extend(read_records(Audit, path))
    for path in scores:
        for score in read_records(DepthScore, path):
            rounds[score.depth].scores.setdefault(path.parent.name, []).append(score)
    for review in read_records(DepthReview, *reviews):
        rounds[review.depth].reviews.append(review)
    return [rounds[depth] for depth in sorted(rounds)]


def read_ratings(paths: Sequence[Path]) -> dict[str, list[Rating]]:
    """By judge."""
    ratings: dict[str, list[Rating]] = defaultdict(list)
    for path in paths:
        ratings[path.parent.name] += read_records(Rating, path)
    return ratings
