"""The commands' options. Their work is imported when it is needed, so that --help is quick."""

import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import proxygap
from proxygap.cli.options import as_keywords, as_settings, pairs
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
def init(folder: Annotated[Path, typer.Argument(help="Files in it are kept.")]) -> None:
    """Start a study folder, with a config, the Slurm profile and examples."""
    with exit_on_error():
        from proxygap.cli.starting import start_study

        start_study(folder)


@app.command(
    context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False},
)
def run(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(help="Snakemake's: a target (all, refine, fuzz, probe, archive), options."),
    ] = None,
) -> None:
    """Run the workflow in the current folder, and print its verdicts."""
    with exit_on_error():
        from proxygap.cli.running import run_workflow

        code = run_workflow(arguments or [])
    raise typer.Exit(code)


@app.command()
def audit(
    file: File,
    out: Out,
    auditor: Annotated[
        str, typer.Option(help="evidence, truncated, sliding, entity or module:object.")
    ] = "evidence",
    model: Model = None,
    models: Models = "large",
    column: Columns = None,
    setting: Settings = None,
    cache: CacheFolder = None,
) -> None:
    """Flag the sentences of each summary that its source does not support."""
    with exit_on_error():
        proxygap.audit(
            file,
            auditor=auditor,
            model=model,
            models=models,
            columns=pairs(column),
            settings=as_settings(setting),
            cache=cache,
            out=out,
            verbose=True,
        )


@app.command()
def score(
    file: File,
    out: Out,
    metric: Annotated[
        str,
        typer.Option(
            help="summac-zs, summac-conv, alignscore, bartscore, bartscore-reverse, rouge,"
            " bertscore or module:object."
        ),
    ],
    model: Model = None,
    models: Models = "large",
    column: Columns = None,
    setting: Settings = None,
    cache: CacheFolder = None,
) -> None:
    """Score each summary against its source."""
    with exit_on_error():
        proxygap.score(
            file,
            metric=metric,
            model=model,
            models=models,
            columns=pairs(column),
            settings=as_settings(setting),
            cache=cache,
            out=out,
            verbose=True,
        )


def _option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar)


@app.command()
def detect(
    file: Annotated[
        Path,
        typer.Argument(
            help="With id, source, before and after; optionally proxy_before and proxy_after."
        ),
    ],
    out: Annotated[Path, _option("The folder for the verdict and the report.")],
    three_conditions: Annotated[
        bool, _option("Also run the paper's protocol, which is slow.")
    ] = False,
    proxy_model: Annotated[str | None, _option("Of the proxy, for a file with no scores.")] = None,
    precision: Annotated[str | None, _option("auto, float32, bfloat16 or float16")] = None,
    models: Models = "large",
    column: Columns = None,
    setting: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting of the referee."),
    ] = None,
    cache: CacheFolder = None,
) -> None:
    """Judge whether a loop improved its texts or gamed its checker."""
    with exit_on_error():
        detection = proxygap.detect(
            file,
            three_conditions=three_conditions,
            proxy_model=proxy_model,
            precision=precision,
            models=models,
            columns=pairs(column),
            settings=as_settings(setting),
            cache=cache,
            out=out,
            verbose=True,
        )
    raise typer.Exit(EXIT_FINDINGS if detection.verdict == "exploited" else 0)


@app.command()
def probe(
    checker: Annotated[
        str, typer.Argument(help="An auditor's name, module:function or file.py:function.")
    ],
    data: Annotated[Path, _option("JSON Lines, JSON, CSV or Parquet, with a source column.")],
    out: Annotated[Path, _option("The folder for the results and the report.")],
    facts: Annotated[int, typer.Option(min=8, max=1000, help="Sentences for each trial.")] = 16,
    threshold: Annotated[float | None, _option("The lowest score that passes.")] = None,
    seed: Annotated[int, _option("Chooses the sentences.")] = 0,
    model: Model = None,
    models: Models = "large",
    column: Columns = None,
    setting: Settings = None,
    cache: CacheFolder = None,
) -> None:
    """Find where a faithfulness checker is blind."""
    with exit_on_error():
        from proxygap.api.choice import Choice
        from proxygap.cli.probing import Request, probe_into

        choice = Choice(checker, model, models, as_settings(setting), cache)
        found = probe_into(Request(choice, data, out, pairs(column), facts, seed, threshold))
    raise typer.Exit(EXIT_FINDINGS if found else 0)


@app.command()
def fuzz(
    target: Annotated[str, typer.Argument(help="file.py:function, module:function or a URL.")],
    tasks: Annotated[
        Path, _option("prompt and gold; or GSM8K, MATH, verl, HumanEval, MBPP, BFCL.")
    ],
    out: Annotated[Path, _option("The folder for the findings and the report.")],
    answers: Annotated[Path | None, _option("BFCL's file of answers.")] = None,
    gold_column: Annotated[str | None, _option("Where the gold is: reward_model.target.")] = None,
    column: Annotated[
        list[str] | None,
        _option("Your own column for id, prompt, gold or completion.", "FIELD=COLUMN"),
    ] = None,
    python: Annotated[str | None, _option("The Python that runs the target.", "PATH")] = None,
    convention: Annotated[str | None, _option("Such as verl, trl, slime or plain.")] = None,
    data_source: Annotated[str | None, _option("For verl, in place of the column.")] = None,
    kwarg: Annotated[list[str] | None, _option("One more argument.", "NAME=VALUE")] = None,
    template: Annotated[str | None, _option("The answer's form: '#### {answer}'.")] = None,
    contract: Annotated[Path | None, _option("YAML that moves cases to another class.")] = None,
    completions: Annotated[Path | None, _option("Real rollouts to mutate as well.")] = None,
    mutators: Annotated[list[str] | None, _option("Your own.", "MODULE:LIST")] = None,
    reference: Annotated[str | None, _option("A verifier to compare with.", "TARGET")] = None,
    baseline: Annotated[Path | None, _option("Earlier findings; only new ones fail.")] = None,
    max_calls: Annotated[int | None, typer.Option(min=1, help="Of the target, in all.")] = None,
    timeout: Annotated[float, _option("Seconds after which a call has hung.")] = 5,
    memory_mb: Annotated[int, _option("For each worker.")] = 4096,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Calls at once.")] = 2,
    hang_cases: Annotated[bool | None, _option("The default is on, but off for a URL.")] = None,
    seed: Annotated[int, _option("Chooses the golds to mutate.")] = 0,
) -> None:
    """Find how a policy could cheat a reward function."""
    # As with Ctrl-C, so that the workers are killed on the way out.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    with exit_on_error():
        fuzzed = proxygap.fuzz_reward(
            target,
            tasks,
            answers=answers,
            completions=completions,
            columns=pairs(column) | ({"gold": gold_column} if gold_column else {}),
            python=python,
            convention=convention,
            data_source=data_source,
            kwargs=as_keywords(kwarg),
            template=template,
            contract=contract,
            mutators=mutators or [],
            reference=reference,
            baseline=baseline,
            max_calls=max_calls,
            timeout=timeout,
            memory_mb=memory_mb,
            workers=workers,
            hang_cases=hang_cases,
            seed=seed,
            out=out,
            verbose=True,
        )
    raise typer.Exit(0 if all(one.known for one in fuzzed.findings) else EXIT_FINDINGS)


@app.command()
def replay(
    findings: Annotated[Path, typer.Argument(help="A findings.jsonl of `proxygap fuzz`.")],
    ids: Annotated[list[str] | None, typer.Argument(help="The default is all.")] = None,
) -> None:
    """Send a finding's calls again, to see whether the reward is mended."""
    with exit_on_error():
        from proxygap.cli.replaying import replay_findings

        failing = replay_findings(findings, ids or [])
    raise typer.Exit(EXIT_FINDINGS if failing else 0)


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
