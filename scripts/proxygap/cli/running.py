"""`run`: Snakemake on the workflow, in the current folder."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from snakemake.cli import args_to_api, parse_args
from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import CliException, MissingRuleException
from snakemake.logging import logger
from snakemake.settings.enums import Quietness
from snakemake.utils import available_cpu_count
from snakemake_interface_common.exceptions import WorkflowError

from proxygap.core.errors import EXIT_BAD_INPUT, EXIT_OTHER, InputError
from proxygap.core.installation import WORKFLOW, require_extra

SUMMARIES = {
    "all": "results/summary.txt",
    "refine": "results/refine/summary.txt",
    "fuzz": "results/fuzz/summary.txt",
}


class _Ending(logging.Filter):
    """Snakemake returns only success or failure, and tells the rest to its log."""

    was_up_to_date = False
    code_of_failure = EXIT_OTHER

    def filter(self, record: logging.LogRecord) -> bool:
        self.was_up_to_date |= record.msg == NOTHING_TO_BE_DONE_MSG
        if getattr(record, "exception", None) == MissingRuleException.__name__:
            self.code_of_failure = EXIT_BAD_INPUT
        return True


def run_workflow(arguments: Sequence[str]) -> int:
    """The exit code. The Snakefile itself exits with 2 on bad input."""
    if any(argument.rpartition("=")[2].rstrip("/") == "slurm" for argument in arguments):
        require_extra("slurm", "snakemake_executor_plugin_slurm")
    try:
        parser, options = parse_args(
            ["--rerun-incomplete", f"--snakefile={WORKFLOW / 'Snakefile'}", *arguments]
        )
    except CliException as error:
        raise InputError(str(error)) from error
    folder = Path(options.directory or "")
    _require_readable([*folder.glob("config.yaml"), *(options.configfile or [])])
    _fill_defaults(options)
    logger.addFilter(ending := _Ending())
    if not args_to_api(options, parser):
        return ending.code_of_failure
    # The Snakefile's hook prints them only after jobs have run.
    if ending.was_up_to_date and not (options.dryrun or options.until or options.omit_from):
        for target in sorted(SUMMARIES.keys() & set(options.targets or ["all"])):
            print((folder / SUMMARIES[target]).read_text(encoding="utf-8"))
    return 0


def _require_readable(configs: Sequence[Path]) -> None:
    for path in configs:
        try:
            load_configfile(str(path))
        except (WorkflowError, OSError) as error:
            raise InputError(f"{path}: {error.__context__ or error}") from error


def _fill_defaults(options: Namespace) -> None:
    # On a cluster, a number of cores would limit all jobs together.
    if options.executor in (None, "local") and options.cores is None and options.jobs is None:
        options.cores = available_cpu_count()
    if options.quiet is None and not options.dryrun:
        options.quiet = {Quietness.RULES}
