from proxygap.core.records import read_records, write_records
from proxygap.refine.joining import join
from proxygap.refine.metrics.base import DepthScore, score_rows
from proxygap.refine.summaries import Summary
from proxygap.steps.job import Job, run
from proxygap.steps.shard import read_shard


def main(job: Job) -> None:
    """All depths in one job: the model loads once, and a kept sentence is scored once."""
    clusters = read_shard(job)
    pairs = [
        pair
        for path in job.inputs["summaries"]
        for pair in zip(
            clusters, join(clusters, read_records(Summary, path), str(path)), strict=True
        )
    ]
    rows = [summary.as_item(cluster) for cluster, summary in pairs]
    scores = score_rows(
        rows, name=job.component.name, metric=job.component.build(), cache=job.cache
    )
    write_records(
        job.outputs[0],
        (
            DepthScore(**dict(score), depth=summary.depth)
            for score, (_, summary) in zip(scores, pairs, strict=True)
        ),
    )


if __name__ == "__main__":
    run(main, "models", "clusters", "summaries")
