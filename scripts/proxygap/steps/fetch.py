from proxygap.backends.checkpoints import Pin, locate
from proxygap.core.records import write_document
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    checkpoint = locate(job.params["model"], tuple(job.params["weights"]))
    write_document(job.outputs[0], Pin(name=checkpoint.name, revision=checkpoint.revision))


if __name__ == "__main__":
    run(main)
