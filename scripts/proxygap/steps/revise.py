from proxygap.core.records import read_records, write_records
from proxygap.refine.auditors.base import Audit
from proxygap.refine.revising import revise
from proxygap.refine.summaries import Summary
from proxygap.steps.job import Job, run
from proxygap.steps.shard import read_shard


def main(job: Job) -> None:
    revisions = revise(
        read_shard(job),
        list(read_records(Summary, *job.inputs["summaries"])),
        {path.parent.name: list(read_records(Audit, path)) for path in job.inputs["audits"]},
        sentences=job.params["sentences"],
        generator=job.component.build(),
        cache=job.cache,
    )
    write_records(job.outputs[0], revisions)


if __name__ == "__main__":
    run(main, "models", "clusters", "summaries", "audits")
