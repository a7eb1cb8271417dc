"""The trusted side: a worker starts a candidate, calls its functions and reads its output."""

import importlib
import json
import marshal
import os
import resource
import site
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any, NamedTuple

from proxygap.backends.sandbox.isolation import Isolation
from proxygap.backends.sandbox.keeper import MAX_OUTPUT_BYTES, keep
from proxygap.backends.sandbox.values import packed, unpack
from proxygap.backends.workers.server import CannotServe, encode, run_and_exit, set_limit

# Imported once in the server, since most candidates want some of them.
COMMON_MODULES = ("bisect", "copy", "functools", "heapq", "itertools", "math", "re", "string")
WORKER_EXTRA_BYTES = 2**30


class Reply(NamedTuple):
    kind: str
    """`returned`, `raised`, `opaque` (no plain value), `failed` (to load) or `ended`."""
    value: Any = None
    """For any but `returned`, the name of a type."""
    text: str = ""


class Candidate:
    status = 0
    excess: str | None = None

    def __init__(self, channel: socket.socket, stdout: int) -> None:
        self._channel, self._stdout = channel, stdout
        self._replies = channel.makefile("rb")

    def send(self, message: list[Any]) -> None:
        # If it has ended, `receive` says so.
        with suppress(ConnectionError):
            self._channel.sendall(encode(message))

    def call(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Reply:
        self.send([name, packed(list(arguments)), packed(keywords)])
        return self.receive()

    def receive(self) -> Reply:
        try:
            return Reply(*unpack(self._replies.readline(MAX_OUTPUT_BYTES).decode()))
        except Exception:  # The candidate can write any bytes at all.
            return Reply("ended")

    def output(self) -> str:
        size = os.fstat(self._stdout).st_size
        return os.pread(self._stdout, size, 0).decode(errors="replace")

    def close(self) -> None:
        self._replies.close()
        self._channel.close()
        os.close(self._stdout)


def compiled(source: str) -> CodeType | None:
    """In the worker, since a fresh fork would have to copy every page that the compiler touches."""
    try:
        return compile(source, "candidate", "exec", dont_inherit=True)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


class _OnlyAllowed(NamedTuple):
    """Fails an import as a missing one, which a program may expect, and not as a forbidden file."""

    packages: Sequence[str]

    def find_spec(self, name: str, path: Any, target: Any = None) -> None:
        is_allowed = name in sys.stdlib_module_names or name in self.packages or name[0] == "_"
        if path is None and not is_allowed:
            raise ModuleNotFoundError(f"No module named '{name}'", name=name)


class Sandbox:
    """The base of a service that runs candidates."""

    def __init__(self, *, memory_mb: int, packages: Sequence[str], trust_code: bool) -> None:
        self._memory = memory_mb * 2**20
        try:
            self._isolation: Isolation | None = Isolation(packages)
        except CannotServe:
            if not trust_code:
                raise
            self._isolation = None
        for name in COMMON_MODULES:
            importlib.import_module(name)
        sys.meta_path.insert(0, _OnlyAllowed(packages))
        site.setquit()
        sys.set_int_max_str_digits(0)
        sys.dont_write_bytecode = True

    def open(self) -> None:
        self._keeper, theirs = socket.socketpair()
        # The keeper is the parent, so that it outlives the worker and can reap it.
        if worker := os.fork():
            run_and_exit(keep, theirs, worker, self._isolation, self._memory)
        theirs.close()
        set_limit(resource.RLIMIT_AS, self._memory + WORKER_EXTRA_BYTES)
        # A test may hand what the candidate returned to `eval`, so the worker is confined too.
        if self._isolation:
            self._isolation.enter(self._isolation.files.ruleset(None))
        # Until the first candidate is ready.
        self._keeper.recv(1, socket.MSG_PEEK)

    @contextmanager
    def running(self, program: CodeType, *, script_input: str | None = None) -> Iterator[Candidate]:
        """With `script_input` it runs as `__main__`, and otherwise it waits for calls."""
        channel, stdin, stdout = socket.recv_fds(self._keeper, 1, 3)[1]
        os.pwrite(stdin, (script_input or "").encode(errors="replace"), 0)
        os.close(stdin)
        candidate = Candidate(socket.socket(fileno=channel), stdout)
        self._keeper.sendall(b"s")
        try:
            name = "candidate" if script_input is None else "__main__"
            candidate.send([packed(marshal.dumps(program)), name])
            yield candidate
        finally:
            self._keeper.sendall(b"e")
            candidate.status, candidate.excess = json.loads(self._line_from_keeper())
            candidate.close()

    def _line_from_keeper(self) -> bytes:
        """No further, since the next byte carries the next candidate's descriptors."""
        return self._keeper.recv(self._keeper.recv(256, socket.MSG_PEEK).index(b"\n") + 1)
