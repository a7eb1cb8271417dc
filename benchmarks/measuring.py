"""The wall time and the peak memory of a command, with all its processes."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

PROXYGAP = Path(sys.executable).with_name("proxygap")
# Reading a process's memory takes time from it, so long runs are looked at less often.
SHARE_OF_TIME_BETWEEN_LOOKS = 0.02
MOST_SECONDS_BETWEEN_LOOKS = 2


class Measured(NamedTuple):
    seconds: float
    peak_mb: int
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mb:,} MB"


def measure(command: Sequence[object], folder: Path) -> Measured:
    """Exit code 1 is for findings, and a caller reads the results anyway."""
    started, peak = time.monotonic(), 0
    with TemporaryFile("w+") as log:
        process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        while (code := _wait(process, time.monotonic() - started)) is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_full_info().pss for one in family))
        seconds = time.monotonic() - started
        log.seek(0)
        printed = log.read()
    if code not in (0, 1) or "Traceback" in printed or "Error in rule" in printed:
        raise subprocess.SubprocessError(printed)
    return Measured(seconds, peak // 2**20, printed)


def _wait(process: psutil.Popen, age: float) -> int | None:
    pause = min(0.02 + SHARE_OF_TIME_BETWEEN_LOOKS * age, MOST_SECONDS_BETWEEN_LOOKS)
    with suppress(psutil.TimeoutExpired):
        return process.wait(pause)
    return None
