from proxygap.core.records import read_records, write_document
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.detection import detect
from proxygap.steps.job import Job, run
from proxygap.steps.rounds import read_rounds


def main(job: Job) -> None:
    clusters = list(read_records(Cluster, *job.inputs["clusters"]))
    write_document(job.outputs[0], detect(clusters, read_rounds(job)))


if __name__ == "__main__":
    run(main, "clusters", "summaries", "audits", "scores")
