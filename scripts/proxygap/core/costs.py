"""What each attempt at a job cost, and where it ran.

These files are no outputs of the rule, so a cheap rerun from the cache does not erase the cost
of the run that filled it.
"""

import os
import platform
import resource
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from proxygap.core.hardware import cpu_fact, gpus
from proxygap.core.records import Record, read_document, write_document

COSTS = Path("results/timings")


class Setup(Record):
    environment: dict[str, str | None]
    python: str
    packages: dict[str, str]
    system: str
    cpu: str
    gpus: list[str]


class Cost(Record):
    rule: str
    output: str
    started: datetime
    succeeded: bool
    seconds: float
    cpu_seconds: float
    peak_memory_mb: int
    threads: int | None
    slurm_job: str | None
    setup: Setup


@contextmanager
def recording_cost(rule: str, output: Path, environment: dict[str, str | None]) -> Iterator[None]:
    # Until now the process has only imported modules, which takes about its CPU time.
    started = time.time() - time.process_time()
    succeeded = False
    try:
        yield
        succeeded = True
    finally:
        usages = list(map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
        units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
        cost = Cost.model_validate(
            {
                "rule": rule,
                "output": str(output),
                "started": datetime.fromtimestamp(started, UTC),
                "succeeded": succeeded,
                "seconds": round(time.time() - started, 2),
                "cpu_seconds": round(sum(usage.ru_utime + usage.ru_stime for usage in usages), 2),
                "peak_memory_mb": max(usage.ru_maxrss for usage in usages) // units_per_mb,
                "threads": os.environ.get("OMP_NUM_THREADS"),
                "slurm_job": os.environ.get("SLURM_JOB_ID"),
                "setup": _setup(environment),
            }
        )
        write_document(COSTS / rule / f"{uuid.uuid4().hex}.json", cost)


def read_costs(folder: Path = COSTS) -> list[Cost]:
    costs = (read_document(Cost, path) for path in folder.glob("*/[!.]*.json"))
    return sorted(costs, key=lambda cost: cost.started)


def _setup(environment: dict[str, str | None]) -> Setup:
    # Reversed, so that the copy that Python would import wins.
    installed = [package.metadata for package in metadata.distributions()][::-1]
    return Setup(
        environment=environment,
        python=platform.python_version(),
        packages=dict(sorted({one["Name"]: one["Version"] for one in installed if one}.items())),
        system=f"{platform.system()} {platform.machine()}",
        cpu=cpu_fact("model name") or platform.processor(),
        gpus=gpus(),
    )
