from proxygap.core.records import read_records, write_document
from proxygap.refine.corpus.cluster import ClusterKey
from proxygap.refine.systems import compare, read_systems
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    clusters = list(read_records(ClusterKey, *job.inputs["clusters"]))
    systems = read_systems(summaries=job.inputs["summaries"], scores=job.inputs["scores"])
    write_document(job.outputs[0], compare(clusters, systems))


if __name__ == "__main__":
    run(main, "clusters", "summaries", "scores")
