from proxygap.core.records import write_records
from proxygap.refine.baselines import baseline
from proxygap.steps.job import Job, run
from proxygap.steps.shard import read_shard


def main(job: Job) -> None:
    write_records(job.outputs[0], baseline(read_shard(job), job.component.build(), job.cache))


if __name__ == "__main__":
    run(main, "models", "clusters")
