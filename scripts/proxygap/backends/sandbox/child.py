"""What runs beside the candidate, in its process. Nothing that it reports is trusted."""

import atexit
import marshal
import os
import random
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, ModuleType
from typing import Any

from proxygap.backends.sandbox.values import NotPlain, packed, unpack
from proxygap.backends.workers.server import encode

MAX_TEXT_CHARACTERS = 10_000


def serve(channel: int) -> int:
    # Held here, since the candidate may replace them.
    requests, write = open(channel, "rb", closefd=False), os.write  # noqa: SIM115

    def reply(message: list[Any]) -> None:
        data = memoryview(encode(message))
        while data:
            data = data[write(channel, data) :]

    if not (first := requests.readline()):
        return 0
    compiled, name = unpack(first.decode())
    program = marshal.loads(compiled)
    module = sys.modules[name] = ModuleType(name)
    random.seed(0)
    if name == "__main__":
        return _run_script(program, module, reply)
    try:
        exec(program, vars(module))
    except BaseException as error:
        reply(["failed", *_described(error)])
        return 1
    for line in requests:
        reply(_call(module, *unpack(line.decode())))
    return 0


def _call(module: ModuleType, name: str, arguments: list[Any], keywords: Any) -> list[Any]:
    try:
        function = vars(module).get(name) or getattr(module.Solution(), name)
    except Exception:
        return ["failed", "NameError", f"the program does not define {name}"]
    try:
        value = function(*arguments, **keywords)
        return ["returned", packed(value)]
    except NotPlain:
        return ["opaque", type(value).__name__, str(value)[:MAX_TEXT_CHARACTERS]]
    except BaseException as error:
        return ["raised", *_described(error)]
    finally:
        _flush()


def _run_script(program: CodeType, module: ModuleType, reply: Callable[[list[Any]], None]) -> int:
    """Ends as the interpreter would, without the cost of its whole shutdown."""
    atexit._clear()
    status = 0
    try:
        exec(program, vars(module))
    except SystemExit as error:
        status = int(bool(error.code))
    except BaseException as error:
        reply(["failed", *_described(error)])
        return 1
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join()
    atexit._run_exitfuncs()
    _flush()
    vars(module).clear()
    return status


def _described(error: BaseException) -> list[str]:
    _flush()
    built_in = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return [built_in.__name__, str(error)[:200]]


def _flush() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        if stream:
            with suppress(OSError, ValueError, AttributeError):
                stream.flush()
