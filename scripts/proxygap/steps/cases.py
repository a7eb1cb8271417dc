from proxygap.core.plugins import load
from proxygap.core.records import read_records, write_records
from proxygap.fuzz.cases import make_cases
from proxygap.fuzz.tasks import Task
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    mutators = [mutator for target in job.params["mutators"] for mutator in load(target)]
    tasks = read_records(Task, *job.inputs["tasks"])
    write_records(job.outputs[0], make_cases(tasks, mutators, job.params["cases_per_task"]))


if __name__ == "__main__":
    run(main, "tasks")
