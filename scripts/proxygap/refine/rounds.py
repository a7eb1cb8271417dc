"""All the records of one depth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from proxygap.core.records import read_records
from proxygap.refine.auditors.base import Audit
from proxygap.refine.joining import Keyed, join, join_judgements
from proxygap.refine.metrics.base import DepthScore, Score
from proxygap.refine.summaries import Summary


@dataclass(frozen=True)
class Round:
    """Audits and scores go by the plain name of what made them."""

    summaries: list[Summary] = field(default_factory=list)
    audits: dict[str, list[Audit]] = field(default_factory=dict)
    scores: dict[str, list[Score]] = field(default_factory=dict)

    def aligned(self, clusters: Sequence[Keyed]) -> Round:
        """With every list in the order of `clusters`."""
        summaries = join(clusters, self.summaries, "summaries")
        return Round(
            summaries,
            {name: join_judgements(summaries, rows, name) for name, rows in self.audits.items()},
            {name: join_judgements(summaries, rows, name) for name, rows in self.scores.items()},
        )


def read_rounds(
    *, summaries: Sequence[Path], audits: Sequence[Path], scores: Sequence[Path]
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
    return [rounds[depth] for depth in sorted(rounds)]
