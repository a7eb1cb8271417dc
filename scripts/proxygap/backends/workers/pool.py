"""The caller's side of the workers.

It uses neither signals nor multiprocessing, so it works in any thread, in a daemon process and in
a script with no `__main__` guard. Each caller at a time gets a worker, so none waits for another.
"""

import atexit
import json
import os
import socket
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

import proxygap
from proxygap.backends.workers.server import CannotServe, encode

START_SECONDS = 300
CALLS_PER_WORKER = 5000
_BOOT = (
    "import json, sys; sys.path[:], *arguments = json.loads(sys.argv.pop());"
    " from proxygap.backends.workers.server import main; main(*arguments)"
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONWARNINGS": "ignore",
    # Each further thread and heap would count against the limit on memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
# No keys or tokens. A cluster's Python may need the library path to start.
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "TMPDIR")


class WorkerDied(Exception):
    """It ended before its time was up, as when it runs out of memory or stack."""


class Pool:
    def __init__(self, service: type, **options: Any) -> None:
        self._arguments = [f"{service.__module__}:{service.__name__}", options]
        self._sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._server: subprocess.Popen[bytes] | None = None
        self._forget()
        os.register_at_fork(after_in_child=self._forget)
        atexit.register(self.close)

    def ask(self, request: Any, seconds: float) -> Any:
        """Raises TimeoutError after `seconds`, not counting a worker's start."""
        if seconds <= 0:
            raise TimeoutError
        worker, calls = self._take()
        deadline = time.monotonic() + seconds
        try:
            worker.settimeout(seconds)
            worker.sendall(encode([seconds, request]))
            reply = _receive(worker, deadline)
        except BaseException as error:
            worker.close()
            if not isinstance(error, ConnectionError):
                raise
            raise (WorkerDied if time.monotonic() < deadline else TimeoutError) from error
        if calls < CALLS_PER_WORKER:
            self._idle.append((worker, calls + 1))
        else:
            worker.close()
        return reply

    def start(self) -> None:
        with self._lock:
            if self._server is None or self._server.poll() is not None:
                self._control, self._server = self._launch()

    def close(self) -> None:
        """Workers and their server end when their sockets close."""
        server = self._server
        self._forget()
        if server:
            server.wait()

    def _forget(self) -> None:
        for opened in list(self._sockets):
            opened.close()
        self._server = None
        self._idle: list[tuple[socket.socket, int]] = []
        self._lock = threading.RLock()

    def _take(self) -> tuple[socket.socket, int]:
        with self._lock:
            while self._idle:
                worker, calls = self._idle.pop()
                worker.setblocking(False)
                try:
                    # An idle worker sends nothing, so this returns only if it was killed.
                    with suppress(ConnectionError):
                        worker.recv(1)
                except BlockingIOError:
                    return worker, calls
                worker.close()
            self.start()
            ours, theirs = self._socket_pair()
            with theirs:
                socket.send_fds(self._control, [b"w"], [theirs.fileno()])
        _receive(ours, time.monotonic() + START_SECONDS)
        return ours, 1

    def _socket_pair(self) -> tuple[socket.socket, socket.socket]:
        pair = socket.socketpair()
        self._sockets.update(pair)
        # A process-wide default timeout would hand the other side a non-blocking socket.
        pair[1].setblocking(True)
        return pair

    def _launch(self) -> tuple[socket.socket, subprocess.Popen[bytes]]:
        control, theirs = self._socket_pair()
        path = [*map(os.path.abspath, sys.path), str(Path(proxygap.__file__).parents[1])]
        # The standard library first, so that a user's `random.py` or `code.py` cannot hide it.
        path.sort(key=lambda folder: not folder.startswith(os.path.dirname(os.__file__)))
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs:
            arguments = json.dumps([path, theirs.fileno(), *self._arguments])
            server = subprocess.Popen(
                [sys.executable, "-S", "-P", "-c", _BOOT, arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=_ENVIRONMENT | inherited,
                cwd="/",
                start_new_session=True,
            )
        try:
            lack = _receive(control, time.monotonic() + START_SECONDS)
        except OSError:
            lack = f"the worker {self._arguments[0]} did not start"
        if lack:
            control.close()
            server.kill()
            server.wait()
            raise CannotServe(lack)
        return control, server


def _receive(connection: socket.socket, deadline: float) -> Any:
    line = bytearray()
    while not line.endswith(b"\n"):
        connection.settimeout(max(deadline - time.monotonic(), 1e-6))
        if not (chunk := connection.recv(2**16)):
            raise ConnectionResetError
        line += chunk
    return json.loads(line)
