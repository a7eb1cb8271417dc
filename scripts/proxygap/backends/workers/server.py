"""The fork server: it imports a service once, and forks a worker for each socket that it is sent.

It never sees a request, so no worker starts with another's data in its memory.
"""

import gc
import importlib
import json
import os
import resource
import signal
import socket
import traceback
from collections.abc import Callable
from typing import Any, NoReturn, Protocol


class Service(Protocol):
    """It is made in the server, with the pool's options as keywords."""

    def open(self) -> None:
        """Called once in each worker, before its first request."""

    def answer(self, request: Any) -> Any: ...


class CannotServe(Exception):
    """This machine lacks something that the service needs. The message says what."""


def encode(message: Any) -> bytes:
    return json.dumps(message).encode() + b"\n"


def set_limit(kind: int, limit: int) -> None:
    hard = resource.getrlimit(kind)[1]
    lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
    resource.setrlimit(kind, (lowest, lowest))


def run_and_exit(work: Callable[..., int | None], *arguments: Any) -> NoReturn:
    """For a forked process, which must never return into its parent's code."""
    status = 1
    try:
        status = work(*arguments) or 0
    except ConnectionError:
        pass
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)


def main(descriptor: int, address: str, options: dict[str, Any]) -> None:
    control = socket.socket(fileno=descriptor)
    module, _, name = address.partition(":")
    try:
        service: Service = getattr(importlib.import_module(module), name)(**options)
    except CannotServe as error:
        control.sendall(encode(str(error)))
        return
    set_limit(resource.RLIMIT_CORE, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # The caller's thread may have blocked or ignored it, and both are inherited.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    # A collection in a worker would otherwise copy every page that it shares with the server.
    gc.freeze()
    control.sendall(encode(None))
    while sent := socket.recv_fds(control, 1, 1)[1]:
        if not os.fork():
            control.close()
            run_and_exit(_work, service, sent[0])
        os.close(sent[0])
    os._exit(0)


def _work(service: Service, descriptor: int) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    connection = socket.socket(fileno=descriptor)
    service.open()
    connection.sendall(encode(None))
    for line in connection.makefile("rb"):
        if not line.endswith(b"\n"):
            return
        seconds, request = json.loads(line)
        # With no handler the kernel ends the process, even inside C code or with the caller gone.
        signal.setitimer(signal.ITIMER_REAL, seconds)
        reply = encode(service.answer(request))
        signal.setitimer(signal.ITIMER_REAL, 0)
        connection.sendall(reply)
