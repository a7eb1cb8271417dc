from proxygap.core.plugins import load
from proxygap.core.records import write_records
from proxygap.fuzz.tasks import make_tasks
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    params = job.params
    tasks = make_tasks(
        params["domain"], load(params["maker"]), seeds=params["seeds"], count=params["tasks"]
    )
    write_records(job.outputs[0], tasks)


if __name__ == "__main__":
    run(main)
