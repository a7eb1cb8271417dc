"""The clusters that one job works on."""

from itertools import islice

from proxygap.core.records import read_records
from proxygap.refine.corpus.cluster import Cluster
from proxygap.steps.job import Job


def read_shard(job: Job) -> list[Cluster]:
    start, stop = job.params["rows"]
    return list(islice(read_records(Cluster, *job.inputs["clusters"]), start, stop))
