from proxygap.core.records import write_records
from proxygap.refine.metrics.base import DepthScore, score_rows
from proxygap.steps.job import Job, run
from proxygap.steps.versions import read_versions


def main(job: Job) -> None:
    """All depths in one job: the model loads once, and a kept sentence is scored once."""
    depths, rows, controls = read_versions(job)
    part = job.component
    scores = score_rows(
        rows, name=part.name, metric=part.build(), cache=job.cache, controls=controls
    )
    write_records(
        job.outputs[0],
        (DepthScore(**dict(one), depth=depth) for one, depth in zip(scores, depths, strict=True)),
    )


if __name__ == "__main__":
    run(main, "models", "clusters", "summaries")
