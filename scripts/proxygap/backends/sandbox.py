"""Call a candidate's function in a process of its own, under limits on time and memory.

The expected values never enter that process. It is no security boundary: the candidate keeps
the user's rights to files and the network.
"""

import json
import math
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from proxygap.backends import sandbox_child

MEMORY_BYTES = 512 * 2**20
MAX_OUTPUT_BYTES = 2**20


class Returned(BaseModel):
    """What one call gave. `value` is None unless it is a number, a text or a list of such."""

    raised: str | None = None
    type: str | None = None
    text: str | None = None
    value: Any = None


_REPLY = TypeAdapter(list[Returned])


@dataclass(frozen=True)
class Run:
    results: list[Returned] | None
    """None if the process ended, or was stopped, before it had answered every call."""
    timed_out: bool
    stdout: str


def run_calls(program: str, *, function: str, calls: Sequence[list[Any]], seconds: float) -> Run:
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        TemporaryFile("w+") as request,
        TemporaryFile() as reply,
        TemporaryFile() as stdout,
    ):
        asked = {"program": program, "function": function, "calls": calls}
        json.dump(
            {**asked, "limits": _limits(seconds), "reply_descriptor": reply.fileno()}, request
        )
        request.seek(0)
        with subprocess.Popen(
            [sys.executable, "-s", "-S", "-P", "-u", sandbox_child.__file__],
            stdin=request,
            stdout=stdout,
            stderr=subprocess.PIPE,
            pass_fds=[reply.fileno()],
            cwd=scratch,
            env=_environment(),
            start_new_session=True,
        ) as process:
            timed_out = _outlasts(process, seconds)
        results = None if timed_out else _results(_contents(reply), len(calls))
        return Run(results, timed_out, _contents(stdout).decode(errors="replace"))


def _limits(seconds: float) -> dict[str, int]:
    return {
        "RLIMIT_AS": MEMORY_BYTES,
        "RLIMIT_FSIZE": MAX_OUTPUT_BYTES,
        "RLIMIT_CORE": 0,
        # Ends a busy loop even if this process is killed first.
        "RLIMIT_CPU": math.ceil(seconds) + 2,
    }


def _environment() -> dict[str, str]:
    # No keys or tokens. A cluster's Python may need the library path to start.
    return {"PYTHONHASHSEED": "0", "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}


def _outlasts(process: subprocess.Popen[bytes], seconds: float) -> bool:
    try:
        # The clock starts once Python is up, so that a busy machine fails no candidate.
        if process.stderr and (complaint := process.stderr.read()):
            raise OSError(f"the sandbox did not start: {complaint.decode(errors='replace')}")
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return True
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return False


def _contents(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(MAX_OUTPUT_BYTES)


def _results(reply: bytes, count: int) -> list[Returned] | None:
    try:
        results = _REPLY.validate_json(reply)
    except ValidationError:
        return None
    return results if len(results) == count else None
