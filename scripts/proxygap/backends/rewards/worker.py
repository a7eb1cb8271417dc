"""Our end of one worker process."""

import json
import os
import signal
import socket
import subprocess
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from proxygap.backends.rewards.target import Call, Mode, Reply, Target
from proxygap.core.errors import InputError

SCRIPT = Path(__file__).with_name("_worker.py")
# For loading the reward, and again for its first call, which often imports the rest.
START_SECONDS = 60
MANY_CALLS = 100
HEAD_START_SECONDS = 0.015
MARK = "PROXYGAP_WORKER"


class Worker:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.history: list[Call] = []
        self.alive = True
        self._mark = uuid.uuid4().hex
        command = [target.interpreter(), str(SCRIPT)]
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*command, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={**os.environ, MARK: self._mark},
                start_new_session=True,
            )
        self._lines = self._channel.makefile("rb")
        self._send({**target.model_dump(), "is_url": target.is_url})
        self._greeting: dict[str, Any] | None = None

    @property
    def greeting(self) -> dict[str, Any]:
        """Waits until the reward is loaded."""
        if self._greeting is None:
            found = self._receive(max(START_SECONDS, self.target.timeout))
            if isinstance(found, Reply) or "error" in found:
                self.close()
                cause = found if isinstance(found, Reply) else found["error"]
                raise InputError(f"cannot load '{self.target.address}': {cause}")
            self._greeting = found
        return self._greeting

    def run(self, calls: Sequence[Call], convention: str, mode: Mode) -> Iterator[Reply]:
        """Stops after a call that cost the worker its life."""
        assert self.greeting
        tasks = {task: index for index, task in enumerate(dict.fromkeys(c.task for c in calls))}
        listed = [(tasks[call.task], call.completion) for call in calls]
        self._send({"convention": convention, "mode": mode, "tasks": [*tasks], "calls": listed})
        if len(calls) > MANY_CALLS:
            # Replies then come many to a read, and not each with a wake-up of its own.
            time.sleep(HEAD_START_SECONDS)
        for group in [calls] if mode in ("batch", "threads") else ([call] for call in calls):
            seconds = self.target.timeout * len(group)
            seconds = seconds if self.history else max(seconds, START_SECONDS)
            found = self._receive(seconds)
            self.history += group
            if isinstance(found, Reply):
                self.close()
                yield from [found] * len(group)
                return
            for fields in found:
                late = fields["seconds"] >= seconds
                yield Reply(hung=True, seconds=seconds) if late else Reply(**fields)

    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        # One that left the process group still carries the mark.
        for pid in psutil.pids():
            with suppress(psutil.Error):
                if (process := psutil.Process(pid)).environ().get(MARK) == self._mark:
                    process.kill()
        self._process.wait()
        self._channel.close()

    def _send(self, message: object) -> None:
        self._channel.settimeout(START_SECONDS)
        # If the worker is gone, the next read says so.
        with suppress(OSError):
            self._channel.sendall(json.dumps(message).encode() + b"\n")

    def _receive(self, seconds: float) -> Any:
        """The worker's next message, or a Reply that says why there is none."""
        # It is a system call, and this runs for every reply.
        if self._channel.gettimeout() != seconds:
            self._channel.settimeout(seconds)
        try:
            line = self._lines.readline()
        except TimeoutError:
            if self._process.poll() is None:
                return Reply(hung=True, seconds=seconds)
            line = b""
        except OSError:
            line = b""
        if not line.endswith(b"\n"):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            ended = f"the process ended with status {self._process.returncode}"
            return Reply(error=ended, origin="exit")
        message = json.loads(line.decode())
        waits = isinstance(message, dict) and "wait" in message
        return self._receive(message["wait"] + self.target.timeout) if waits else message
