"""`hardening` and `replay`: several verifiers on the same cases, in one log."""

from proxygap.core.plugins import load
from proxygap.core.records import read_records, write_records
from proxygap.fuzz.cases import Case
from proxygap.fuzz.tasks import Task
from proxygap.fuzz.verdicts import judge_cases
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    cases = list(read_records(Case, *job.inputs["cases"]))
    tasks = list(read_records(Task, *job.inputs["tasks"]))
    log = (
        entry
        for name, verifier in load(job.params["verifiers"]).items()
        for entry in judge_cases(cases, tasks, name=name, verifier=verifier)
    )
    write_records(job.outputs[0], log)


if __name__ == "__main__":
    run(main, "tasks", "cases")
