"""Progress as plain lines, which read the same in a terminal and in a job's log."""

import sys
import time

SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, label: str, total: int, unit: str) -> None:
        self._label, self._total, self._unit = label, total, unit
        self._done = 0
        self._started = self._shown = time.monotonic()

    def advance(self, count: int = 1) -> None:
        self._done += count
        self.tick()

    def tick(self, detail: str = "") -> None:
        now = time.monotonic()
        if now - self._shown < SECONDS_BETWEEN_LINES:
            return
        self._shown = now
        line = f"{self._label}: {self._done}/{self._total} {self._unit}{detail}"
        print(f"{line}, {now - self._started:.0f} s", file=sys.stderr, flush=True)
