from proxygap.core.hashing import signature
from proxygap.core.records import write_records
from proxygap.refine.anchors import Anchors, find_anchors
from proxygap.steps.job import Job, run
from proxygap.steps.shard import read_shard


def main(job: Job) -> None:
    clusters = read_shard(job)
    settings = job.component.build()
    signed = signature("anchors", **settings.identity, count=settings.count)
    found = find_anchors([cluster.source for cluster in clusters], settings, job.cache)
    write_records(
        job.outputs[0],
        (
            Anchors(id=cluster.id, source_hash=cluster.source_hash, anchors=names, signature=signed)
            for cluster, names in zip(clusters, found, strict=True)
        ),
    )


if __name__ == "__main__":
    run(main, "models", "clusters")
