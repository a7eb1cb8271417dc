"""A shard's summaries at every depth, as metrics and the referee take them."""

from itertools import islice

from proxygap.core.records import read_records
from proxygap.core.rows import BadRow
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.items import Item
from proxygap.refine.joining import join
from proxygap.refine.summaries import Summary
from proxygap.refine.wrong_sources import with_wrong_sources
from proxygap.steps.job import Job
from proxygap.steps.shard import read_shard


def read_versions(job: Job) -> tuple[list[int], list[Item | BadRow], list[Item | None]]:
    """Each version's depth, its item, and its control if it is one of the run's first drafts."""
    clusters = read_shard(job)
    pairs = [
        pair
        for path in job.inputs["summaries"]
        for pair in zip(
            clusters, join(clusters, read_records(Summary, path), str(path)), strict=True
        )
    ]
    rows = [summary.as_item(cluster) for cluster, summary in pairs]
    wanted = job.params["controls"]
    own = min(max(wanted - job.params["rows"][0], 0), len(clusters))
    first = list(islice(read_records(Cluster, *job.inputs["clusters"]), wanted))
    controls = with_wrong_sources(rows[:own], first) + [None] * (len(rows) - own)
    return [summary.depth for _, summary in pairs], rows, controls
