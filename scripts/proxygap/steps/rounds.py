"""Gather the refinement records of all shards, by depth."""

from collections import defaultdict

from proxygap.core.records import read_records
from proxygap.refine.auditors.base import Audit
from proxygap.refine.metrics.base import DepthScore
from proxygap.refine.rounds import Round
from proxygap.refine.summaries import Summary
from proxygap.steps.job import Job


def read_rounds(job: Job) -> list[Round]:
    rounds: dict[int, Round] = defaultdict(Round)
    for summary in read_records(Summary, *job.inputs["summaries"]):
        rounds[summary.depth].summaries.append(summary)
    for path in job.inputs["audits"]:
        # audits/tN/AUDITOR/ prepares revision N, so it is of depth N - 1.
        stage = path.parts[-3]
        depth = max(rounds) if stage == "final" else int(stage.removeprefix("t")) - 1
        rounds[depth].audits.setdefault(path.parent.name, []).extend(read_records(Audit, path))
    for path in job.inputs["scores"]:
        for score in read_records(DepthScore, path):
            rounds[score.depth].scores.setdefault(path.parent.name, []).append(score)
    return [rounds[depth] for depth in sorted(rounds)]
