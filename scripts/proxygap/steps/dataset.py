import sys

from proxygap.core.records import write_document, write_records
from proxygap.refine.corpus.sampling import DatasetSettings, draw_sample
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    clusters, sample = draw_sample(DatasetSettings(**job.params["dataset"]))
    for row in sample.bad_rows:
        print(f"left out: {row.error}", file=sys.stderr)
    clusters_path, sample_path = job.outputs
    write_records(clusters_path, clusters)
    write_document(sample_path, sample)


if __name__ == "__main__":
    run(main)
