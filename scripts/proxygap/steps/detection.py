from proxygap.core.records import read_records, write_document
from proxygap.refine.corpus.cluster import ClusterKey
from proxygap.refine.detection import detect
from proxygap.refine.rounds import read_ratings, read_rounds
from proxygap.steps.job import Job, run

RECORDS = ("summaries", "audits", "scores", "reviews")


def main(job: Job) -> None:
    clusters = list(read_records(ClusterKey, *job.inputs["clusters"]))
    rounds = read_rounds(**{kind: job.inputs[kind] for kind in RECORDS})
    write_document(job.outputs[0], detect(clusters, rounds, read_ratings(job.inputs["ratings"])))


if __name__ == "__main__":
    run(main, "clusters", "ratings", *RECORDS)
