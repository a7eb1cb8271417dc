"""100,000 mixed calls from 8 threads, hostile ones among them: memory, and what is left after."""

import resource
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import psutil

from proxygap.rewards import code, math, tool_call

CALLS, ROUNDS, THREADS = 100_000, 10, 8
HOSTILE_SHARE = 0.01
HOSTILE_MATH = ("9^{9^{9^{9}}}", "(10^{9})!", "{" * 5000, r"\sum_{k=1}^{10^{12}} \sqrt{k!}")
HOSTILE_CODE = (
    "while True: pass",
    "import os\nwhile True: os.fork()",
    "held = []\nwhile True: held.append(bytearray(2**24))",
    "while True: print('x' * 9999)",
    "import ctypes\nctypes.string_at(0)",
    "import itertools\nfor n in itertools.count(): open(str(n), 'w')",
    "import os, time\nos.close(3)\ntime.sleep(99)",
)


def call(number: int) -> tuple[str, str]:
    """What the call is, and its outcome. No two golds are the same, so every cache fills."""
    rng = Random(number)
    draw, is_hostile = rng.random(), rng.random() < HOSTILE_SHARE
    kind, limit = ("hostile", 0.3) if is_hostile else ("right", 3)
    if draw < 0.6:
        answer, gold = (f"{number}.0", number) if draw < 0.5 else (f"x+{number}", f"{number}+x")
        answer = rng.choice(HOSTILE_MATH) if is_hostile else answer
        return kind, math.check(f"\\boxed{{{answer}}}", gold, timeout=limit).outcome
    if draw < 0.85:
        reply = "[" * 99_999 if is_hostile else f'{{"name": "f", "arguments": {{"n": {number}}}}}'
        return kind, tool_call.check(reply, [{"name": "f", "arguments": {"n": number}}]).outcome
    program = rng.choice(HOSTILE_CODE) if is_hostile else f"f = lambda: {number}"
    return kind, code.check(program, {"test": f"assert f() == {number}"}, timeout=limit).outcome


def soak() -> None:
    outcomes: Counter[tuple[str, str]] = Counter()
    me = psutil.Process()
    with ThreadPoolExecutor(THREADS) as threads:
        for start in range(0, CALLS, CALLS // ROUNDS):
            outcomes.update(threads.map(call, range(start, start + CALLS // ROUNDS)))
            workers, shared = me.children(recursive=True), 0
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    shared += worker.memory_full_info().pss
            print(
                f"{outcomes.total():>7,} calls: {me.memory_info().rss >> 20} MB here,"
                f" {shared >> 20} MB in {len(workers)} other processes, {me.num_fds()} descriptors",
                flush=True,
            )
    print(dict(outcomes), f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


def workers_alive() -> set[int]:
    commands = {one.pid: one.info["cmdline"] or [] for one in psutil.process_iter(["cmdline"])}
    return {pid for pid, command in commands.items() if "workers.server" in " ".join(command)}


if __name__ == "__main__":
    if sys.argv[1:] == ["soak"]:
        soak()
    else:
        before, started = workers_alive(), time.monotonic()
        subprocess.run([sys.executable, __file__, "soak"], check=True)
        print(f"{time.monotonic() - started:.0f} s", end="; ")
        time.sleep(1)
        print(f"processes left: {len(workers_alive() - before)}")
