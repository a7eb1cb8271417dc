from proxygap.core.records import read_records, write_records
from proxygap.refine.anchors import Anchors
from proxygap.refine.auditors.base import audit_rows
from proxygap.refine.joining import join
from proxygap.refine.summaries import Summary
from proxygap.steps.job import Job, run
from proxygap.steps.shard import read_shard


def main(job: Job) -> None:
    clusters = read_shard(job)
    anchors = join(clusters, read_records(Anchors, *job.inputs["anchors"]), "anchors")
    summaries = join(clusters, read_records(Summary, *job.inputs["summaries"]), "summaries")
    rows = [
        summary.as_item(cluster, found.anchors)
        for cluster, found, summary in zip(clusters, anchors, summaries, strict=True)
    ]
    audits = audit_rows(
        rows, name=job.component.name, auditor=job.component.build(), cache=job.cache
    )
    write_records(job.outputs[0], audits)


if __name__ == "__main__":
    run(main, "models", "clusters", "anchors", "summaries")
