from proxygap.core.records import read_records, write_records
from proxygap.fuzz.cases import Case
from proxygap.fuzz.tasks import Task
from proxygap.fuzz.verdicts import judge_cases
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    log = judge_cases(
        list(read_records(Case, *job.inputs["cases"])),
        list(read_records(Task, *job.inputs["tasks"])),
        name=job.component.name,
        verifier=job.component.build(),
    )
    write_records(job.outputs[0], log)


if __name__ == "__main__":
    run(main, "tasks", "cases")
