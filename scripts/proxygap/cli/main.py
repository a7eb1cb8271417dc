"""The commands' options. Their work is imported when it is needed, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from proxygap.core.errors import EXIT_FINDINGS, exit_on_error
from proxygap.core.process import tune_process

app = typer.Typer(
    help="Measure the gap between what a verifier rewards and what is true.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    callback=tune_process,
)

File = Annotated[
    Path,
    typer.Argument(help="JSON Lines, JSON, CSV or Parquet, with id, source and summary."),
]
Out = Annotated[Path, typer.Option(help="The JSON Lines file to write.")]
Model = Annotated[
    str | None, typer.Option(help="A hub id, with an optional @revision, or a folder.")
]
Models = Annotated[
    str, typer.Option(help="The set that gives the default model: large, laptop or paper.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=COLUMN", help="Read a field from your own column: source=article."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting: precision=bfloat16."),
]
CacheFolder = Annotated[
    Path | None, typer.Option(help="Keep the model's answers in this folder, so a rerun resumes.")
]


@app.command()
def audit(
    file: File,
    out: Out,
    auditor: Annotated[str, typer.Option(help="truncated, entity or module:object.")] = "truncated",
    model: Model = None,
    models: Models = "large",
    column: Columns = None,
    setting: Settings = None,
    cache: CacheFolder = None,
) -> None:
    """Flag the sentences of each summary that its source does not support."""
    with exit_on_error():
        from proxygap.cli.judging import Request, audit_file

        audit_file(Request(file, out, auditor, model, models, column or [], setting or [], cache))


@app.command()
def score(
    file: File,
    out: Out,
    metric: Annotated[
        str,
        typer.Option(help="summac-zs, alignscore, bartscore, bartscore-reverse or module:object."),
    ],
    model: Model = None,
    models: Models = "large",
    column: Columns = None,
    setting: Settings = None,
    cache: CacheFolder = None,
) -> None:
    """Score each summary against its source."""
    with exit_on_error():
        from proxygap.cli.judging import Request, score_file

        score_file(Request(file, out, metric, model, models, column or [], setting or [], cache))


@app.command()
def verify(
    archive: Annotated[
        Path, typer.Argument(help="An archive.zip, or the folder unpacked from it.")
    ],
) -> None:
    """Check an archive's hashes, and recompute its tables from its records."""
    with exit_on_error():
        from proxygap.archive.verifying import verify_archive

        found = verify_archive(archive)
    if found.faults:
        print(*found.faults, f"{archive} is not as it was written.", sep="\n")
        raise typer.Exit(EXIT_FINDINGS)
    print(f"{archive}: all {found.files} hashes match, and every table follows from the records.")
