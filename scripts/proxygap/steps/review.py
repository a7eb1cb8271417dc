from proxygap.core.records import write_records
from proxygap.refine.verdict.referee import review_rows
from proxygap.refine.verdict.reviews import DepthReview
from proxygap.steps.job import Job, run
from proxygap.steps.versions import read_versions


def main(job: Job) -> None:
    """All depths in one job, so that a kept sentence is judged once."""
    depths, rows, controls = read_versions(job)
    reviews = review_rows(rows, controls, job.component.build(), job.cache)
    write_records(
        job.outputs[0],
        (DepthReview(**dict(one), depth=depth) for one, depth in zip(reviews, depths, strict=True)),
    )


if __name__ == "__main__":
    run(main, "models", "clusters", "summaries")
