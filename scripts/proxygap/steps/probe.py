from proxygap.core.records import read_records
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.probe.checkers import AuditorChecker
from proxygap.refine.probe.probing import probe
from proxygap.report.probe import write_probe
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    sources = [cluster.source for cluster in read_records(Cluster, *job.inputs["clusters"])]
    checker = AuditorChecker(job.component.build(), job.cache)
    print(write_probe(job.outputs[0].parent, *probe(checker, sources, name=job.component.name)))


if __name__ == "__main__":
    run(main, "models", "clusters")
