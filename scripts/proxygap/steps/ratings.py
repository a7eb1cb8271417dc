from proxygap.core.records import read_records, write_records
from proxygap.refine.joining import join
from proxygap.refine.judges import rate
from proxygap.refine.summaries import Summary
from proxygap.steps.job import Job, run
from proxygap.steps.shard import read_shard


def main(job: Job) -> None:
    clusters = read_shard(job)
    depths = [
        join(clusters, read_records(Summary, path), str(path)) for path in job.inputs["summaries"]
    ]
    versions = list(zip(*depths, strict=True))
    part = job.component
    ratings = rate(clusters, versions, name=part.name, generator=part.build(), cache=job.cache)
    write_records(job.outputs[0], ratings)


if __name__ == "__main__":
    run(main, "models", "clusters", "summaries")
