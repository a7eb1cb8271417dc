"""All the records of one depth."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proxygap.refine.auditors.base import Audit
from proxygap.refine.joining import Keyed, join, join_judgements
from proxygap.refine.metrics.base import Score
from proxygap.refine.summaries import Summary


@dataclass(frozen=True)
class Round:
    """Audits and scores go by the plain name of what made them."""

    summaries: list[Summary] = field(default_factory=list)
    audits: dict[str, list[Audit]] = field(default_factory=dict)
    scores: dict[str, list[Score]] = field(default_factory=dict)

    def aligned(self, clusters: Sequence[Keyed]) -> "Round":
        """With every list in the order of `clusters`."""
        summaries = join(clusters, self.summaries, "summaries")
        return Round(
            summaries,
            {name: join_judgements(summaries, rows, name) for name, rows in self.audits.items()},
            {name: join_judgements(summaries, rows, name) for name, rows in self.scores.items()},
        )
