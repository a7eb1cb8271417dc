"""The process that forks each candidate, watches it, and clears up after it.

It splits off from a worker before the worker's first request, and never reads a program, an input
or a result. So a candidate inherits no expected value, not even in freed memory.
"""

import os
import resource
import select
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

from proxygap.backends.sandbox import child
from proxygap.backends.sandbox.isolation import Isolation
from proxygap.backends.sandbox.landlock import LIBC, checked
from proxygap.backends.workers.server import encode, run_and_exit, set_limit

MAX_OUTPUT_BYTES = 32 * 2**20
MAX_THREADS = 64
MAX_FILES = 32
WATCH_SECONDS = 0.02
CHANNEL = 3


def keep(control: socket.socket, worker: int, isolation: Isolation | None, memory: int) -> None:
    """Keeps one candidate ready, until the worker ends."""
    _keep_only(control.fileno())
    with suppress(ConnectionError):
        while True:
            with tempfile.TemporaryDirectory(prefix="proxygap-") as scratch:
                ruleset = isolation.files.ruleset(scratch) if isolation else None
                while not os.listdir(scratch):
                    _host_one(control, scratch, isolation, ruleset, memory)
            if ruleset is not None:
                os.close(ruleset)
    os.waitpid(worker, 0)


def _host_one(
    control: socket.socket,
    scratch: str,
    isolation: Isolation | None,
    ruleset: int | None,
    memory: int,
) -> None:
    ours, theirs = (end.detach() for end in socket.socketpair())
    files = [_nameless_file(), _nameless_file()]
    if not (pid := os.fork()):
        run_and_exit(_become_candidate, [*files, theirs], scratch, isolation, ruleset, memory)
    try:
        os.close(theirs)
        socket.send_fds(control, [b"c"], [ours, *files])
        for descriptor in (ours, *files):
            os.close(descriptor)
        _expect(control)
        excess = _watch(control, pid, scratch)
    finally:
        _kill(pid)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    _expect(control)
    control.sendall(encode([status, excess]))


def _become_candidate(
    descriptors: list[int],
    scratch: str,
    isolation: Isolation | None,
    ruleset: int | None,
    memory: int,
) -> int:
    os.setsid()
    os.chdir(scratch)
    tempfile.tempdir = scratch
    set_limit(resource.RLIMIT_AS, memory)
    set_limit(resource.RLIMIT_FSIZE, MAX_OUTPUT_BYTES)
    set_limit(resource.RLIMIT_NOFILE, 2 * MAX_FILES)
    stdin, stdout, channel = descriptors
    for target, source in enumerate((stdin, stdout, os.open(os.devnull, os.O_WRONLY))):
        os.dup2(source, target)
    if isolation and ruleset is not None:
        isolation.enter(ruleset)
    os.dup2(channel, CHANNEL)
    os.closerange(CHANNEL + 1, 2 * MAX_FILES)
    return child.serve(CHANNEL)


def _watch(control: socket.socket, pid: int, scratch: str) -> str | None:
    """For the two limits that the kernel cannot set on one process."""
    while not select.select([control], [], [], WATCH_SECONDS)[0]:
        if sys.platform == "linux" and len(os.listdir(f"/proc/{pid}/task")) > MAX_THREADS:
            return f"started more than {MAX_THREADS} threads"
        if _has_too_many_files(scratch):
            return f"made more than {MAX_FILES} files"
    return None


def _has_too_many_files(scratch: str) -> bool:
    faults: list[OSError] = []
    walk = islice(Path(scratch).walk(on_error=faults.append), MAX_FILES + 1)
    count = sum(len(folders) + len(files) for _, folders, files in walk)
    return count > MAX_FILES or any(isinstance(fault, PermissionError) for fault in faults)


def _kill(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    # Only a candidate that is not isolated can have children.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def _expect(control: socket.socket) -> None:
    if not control.recv(1):
        raise ConnectionResetError


def _nameless_file() -> int:
    """A file and no pipe, so that neither side waits for the other to read."""
    if sys.platform == "linux":
        # Builds of Python for an old glibc, such as conda's, lack os.memfd_create.
        return checked(LIBC.memfd_create(b"stream", 0))
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def _keep_only(descriptor: int) -> None:
    """Above all not the caller's socket, whose closing tells the caller that the worker died."""
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, 256)
