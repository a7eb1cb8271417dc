from proxygap.core.records import read_records, write_records
from proxygap.refine.anchors import Anchors
from proxygap.refine.drafting import draft
from proxygap.steps.job import Job, run
from proxygap.steps.shard import read_shard


def main(job: Job) -> None:
    drafts = draft(
        read_shard(job),
        list(read_records(Anchors, *job.inputs["anchors"])),
        sentences=job.params["sentences"],
        generator=job.component.build(),
        cache=job.cache,
    )
    write_records(job.outputs[0], drafts)


if __name__ == "__main__":
    run(main, "models", "clusters", "anchors")
