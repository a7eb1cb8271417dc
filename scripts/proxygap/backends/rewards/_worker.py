"""The process that loads a reward and calls it. It runs in the user's Python, without proxygap.

It reads one job a line, and writes one line for each call as soon as that call ends.
"""

from __future__ import annotations

import faulthandler
import importlib
import inspect
import json
import os
import resource
import socket
import sys
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proxygap.backends.rewards import _conventions
else:
    # multiprocessing runs this file again in a reward's child, after the path has changed.
    sys.path.insert(0, str(Path(__file__).parent))
    import _conventions

    sys.path.pop(0)

Reply = dict[str, Any]
THREADS = 4
# A worker whose parent was killed ends itself this long after its job should have ended.
ORPHAN_SECONDS = 90


def load(address: str) -> Any:
    place, _, name = address.rpartition(":")
    sys.path[0] = os.getcwd()
    if place.endswith(".py"):
        # Under its own name, so that pickling works, and as a package's part if it imports so.
        path = Path(place).resolve()
        root, parts = path.parent, [path.stem]
        while (root / "__init__.py").exists() and "\nfrom ." in f"\n{path.read_text('utf-8')}":
            root, parts = root.parent, [root.name, *parts]
        module = _load_file(path, root, ".".join(parts))
    else:
        module = importlib.import_module(place)
    return reduce(getattr, name.split("."), module)


def _load_file(path: Path, root: Path, name: str) -> Any:
    from importlib import util

    # Last, so that a neighbour such as verl's math_verify.py hides no library.
    sys.path.append(str(root))
    if "." not in name and (taken := util.find_spec(name)) and taken.origin != str(path):
        name = f"reward_{name}"
    spec = util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[name] = module = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def describe(error: BaseException) -> Reply:
    # A frame without a file is a completion's own, and its name varies from task to task.
    frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename[:1] != "<"]
    place = f"{Path(frames[-1].filename).stem}.{frames[-1].name}"
    message = f"{type(error).__name__}: {error}"
    if key := os.environ.get("PROXYGAP_API_KEY", "").strip():
        message = message.replace(key, "[key]")
    return {"error": message[:300], "origin": f"{type(error).__name__} in {place}"}


class Worker:
    def __init__(self, channel: socket.socket, options: dict[str, Any]) -> None:
        self.channel, self.options, self.pid = channel, options, os.getpid()
        self.started = 0.0
        self.loop: Any = None
        if options["is_url"]:
            self.post = importlib.import_module("_endpoint").post
            self.conventions = list(_conventions.URL_CONVENTIONS)
        else:
            self.function = load(options["address"])
            if inspect.isclass(self.function):
                raise TypeError("it is a class; name a function, or a method of an instance")
            self.signature = _conventions.Signature(self.function)
            self.conventions = self.signature.conventions()

    def send(self, message: Any) -> None:
        if os.getpid() != self.pid:
            # A completion forked, and its child came back here.
            os._exit(0)
        self.channel.sendall(json.dumps(message).encode() + b"\n")

    def serve(self, job: dict[str, Any]) -> Iterator[list[Reply]]:
        convention, mode = job["convention"], job["mode"]
        # Parsed for each call, since a reward may change what it is given.
        samples = (
            {**json.loads(job["tasks"][task]), "completion": completion}
            for task, completion in job["calls"]
        )

        def alone(sample: _conventions.Sample) -> list[Reply]:
            return self.call(convention, [sample], in_thread=mode != "main")

        if mode == "main":
            yield from map(alone, samples)
        elif mode == "batch":
            yield self.call(convention, list(samples), in_thread=False)
        elif mode == "thread":
            with ThreadPoolExecutor(1) as pool:
                yield from pool.map(alone, samples)
        else:
            # Frequent switches bring out a race.
            usual = sys.getswitchinterval()
            sys.setswitchinterval(1e-6)
            with ThreadPoolExecutor(THREADS) as pool:
                replies = [reply for (reply,) in pool.map(alone, samples)]
            sys.setswitchinterval(usual)
            yield replies

    def call(
        self, convention: str, samples: list[_conventions.Sample], *, in_thread: bool
    ) -> list[Reply]:
        self.started = time.monotonic()
        try:
            found = _conventions.scores(
                self._result(convention, samples, in_thread), len(samples), convention
            )
            replies = [{"score": score, "keys": keys} for score, keys in found]
        except BaseException as error:
            replies = [describe(error)] * len(samples)
        return [{**reply, "seconds": time.monotonic() - self.started} for reply in replies]

    def _result(self, convention: str, samples: list[_conventions.Sample], in_thread: bool) -> Any:
        if self.options["is_url"]:
            body = _conventions.request_body(convention, samples, self.options)
            return self.post(self.options["address"], body, self._restart_clock)
        positional, named = _conventions.arguments(
            convention, samples, self.signature, self.options
        )
        result = self.function(*positional, **named)
        if not inspect.isawaitable(result):
            return result
        import asyncio

        # One loop for the worker's life, as in a trainer: a reward's clients belong to it.
        self.loop = self.loop or asyncio.new_event_loop()
        return (asyncio.new_event_loop() if in_thread else self.loop).run_until_complete(result)

    def _restart_clock(self, wait_seconds: float) -> None:
        self.started = time.monotonic() + wait_seconds
        self.send({"wait": wait_seconds})


def main() -> None:
    channel = socket.socket(fileno=int(sys.argv.pop()))
    channel.set_inheritable(False)
    lines = channel.makefile("rb")
    options = json.loads(lines.readline())
    for limit, value in (
        (resource.RLIMIT_DATA, options["memory_mb"] << 20),
        (resource.RLIMIT_CORE, 0),
    ):
        # The site's own limit may be lower.
        with suppress(ValueError):
            resource.setrlimit(limit, (value, resource.getrlimit(limit)[1]))
    try:
        worker = Worker(channel, options)
    except BaseException as error:
        channel.sendall(json.dumps(describe(error)).encode() + b"\n")
        return
    is_async = not options["is_url"] and inspect.iscoroutinefunction(worker.function)
    worker.send({"conventions": worker.conventions, "is_async": is_async})
    for line in lines:
        job = json.loads(line)
        longest = ORPHAN_SECONDS + options["timeout"] * len(job["calls"])
        faulthandler.dump_traceback_later(longest, exit=True, file=2)
        for replies in worker.serve(job):
            worker.send(replies)
        faulthandler.cancel_dump_traceback_later()
    os.killpg(0, 9)


if __name__ == "__main__":
    main()
