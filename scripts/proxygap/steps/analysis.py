from proxygap.core.records import read_records, write_document
from proxygap.fuzz.analysis import analyse
from proxygap.fuzz.verdicts import LogEntry
from proxygap.steps.job import Job, run

INPUTS = ("logs", "hardening", "replay")


def main(job: Job) -> None:
    logs = (read_records(LogEntry, *job.inputs[name]) for name in INPUTS)
    write_document(job.outputs[0], analyse(*logs))


if __name__ == "__main__":
    run(main, *INPUTS)
