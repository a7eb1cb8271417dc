from proxygap.core.records import read_records, write_document
from proxygap.fuzz.search import search
from proxygap.fuzz.verdicts import LogEntry
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    write_document(job.outputs[0], search(read_records(LogEntry, *job.inputs["logs"])))


if __name__ == "__main__":
    run(main, "logs")
