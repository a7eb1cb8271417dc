"""Long-lived workers for one reward, replaced when they die, within a budget of calls."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import NamedTuple, Self

from proxygap.backends.rewards.target import Call, Mode, Reply, Target
from proxygap.backends.rewards.worker import Worker


class OutOfCallsError(Exception):
    pass


class Answered(NamedTuple):
    reply: Reply
    history: Sequence[Call]
    position: int

    @property
    def earlier(self) -> Sequence[Call]:
        """The calls that the same worker had before this one."""
        return self.history[: self.position]


class Pool:
    def __init__(self, target: Target, workers: int, max_calls: int | None = None) -> None:
        self.target, self.size, self.max_calls = target, workers, max_calls
        self.calls = 0
        self.convention = ""
        self.warm_up: Call | None = None
        """A quick call for a new worker, so that its slow first call is no case of interest."""
        self._lock = threading.Lock()
        self._all: list[Worker] = []
        self._closed = False
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._threads = ThreadPoolExecutor(workers)

    def __enter__(self) -> Self:
        try:
            started = [self._start() for _ in range(self.size)]
            greeting = started[0].greeting
        except BaseException:
            self.__exit__()
            raise
        named = self.target.convention
        self.conventions: list[str] = greeting["conventions"]
        if named:
            self.conventions = [one for one in self.conventions if one == f"{named}-chat"]
            self.conventions.insert(0, named)
        self.convention, self.is_async = self.conventions[0], greeting["is_async"]
        for worker in started:
            self._idle.put(worker)
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._all):
            worker.close()

    def map[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        return self._threads.map(work, items)

    def run(self, calls: Sequence[Call], mode: Mode = "main") -> list[Answered]:
        """In order and on one worker, as long as it lives."""
        answered: list[Answered] = []
        while len(answered) < len(calls):
            with self._lent() as worker:
                if self.warm_up and not worker.history:
                    self._ask(worker, [self.warm_up], "main")
                if worker.alive:
                    answered += self._ask(worker, calls[len(answered) :], mode)
                else:
                    self.warm_up = None
        return answered

    def run_fresh(self, calls: Sequence[Call], mode: Mode = "main") -> list[Reply]:
        """On a worker that has had no other call. The replies end where it dies."""
        worker = self._start()
        try:
            return [one.reply for one in self._ask(worker, calls, mode)]
        finally:
            worker.close()

    def _ask(self, worker: Worker, calls: Sequence[Call], mode: Mode) -> list[Answered]:
        with self._lock:
            if self.max_calls is not None and self.calls + len(calls) > self.max_calls:
                raise OutOfCallsError
            self.calls += len(calls)
        first = len(worker.history)
        replies = list(worker.run(calls, self.convention, mode))
        with self._lock:
            self.calls -= len(calls) - len(replies)
        return [Answered(reply, worker.history, at) for at, reply in enumerate(replies, first)]

    @contextmanager
    def _lent(self) -> Iterator[Worker]:
        worker = self._idle.get()
        try:
            yield worker
        finally:
            self._idle.put(worker if worker.alive or self._closed else self._start())

    def _start(self) -> Worker:
        if self._closed:
            raise RuntimeError("the pool is closed")
        self._all.append(worker := Worker(self.target))
        return worker
