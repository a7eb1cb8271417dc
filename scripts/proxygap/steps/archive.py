from pathlib import Path

from proxygap.archive.provenance import Run
from proxygap.archive.writing import write_archive
from proxygap.core.records import read_document
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    write_archive(
        job.outputs[0],
        run=read_document(Run, Path(job.params["run"])),
        # Every arm lists the draft that they share.
        names=list(dict.fromkeys(map(str, job.inputs["results"]))),
    )
    print(
        f"Wrote {job.outputs[0]}. The next `snakemake archive` replaces it, so copy it to keep it."
    )


if __name__ == "__main__":
    run(main, "results")
