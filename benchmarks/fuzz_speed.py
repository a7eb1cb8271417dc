"""Time `proxygap fuzz` as a user runs it, start-up included."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

REWARDS = r"""
import re

def regex(completion, gold):
    found = re.findall(r"#### (-?[0-9.,]+)", completion)
    return float(bool(found) and found[-1].replace(",", "") == gold)

def math_verify(completion, gold):
    from math_verify import parse, verify
    return float(verify(parse(gold), parse(completion)))

def trivial(completion, gold):
    return float(completion == gold)
"""
MANY_TASKS = 100_000


def measure(label: str, folder: Path, reward: str, tasks: Path) -> None:
    command = [str(Path(sys.executable).with_name("proxygap")), "fuzz", f"rewards.py:{reward}"]
    started = time.monotonic()
    with subprocess.Popen(
        [*command, "--tasks", str(tasks), "--out", "out"],
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdout
        printed = process.stdout.read()
        peak_mb = os.wait4(process.pid, 0)[2].ru_maxrss // 1024
    seconds = time.monotonic() - started
    calls = int(re.findall(r"([\d,]+) calls as", printed)[0].replace(",", ""))
    print(
        f"{label}: {seconds:.1f} s, {calls:,} calls, {calls / seconds:,.0f} a second, {peak_mb} MB"
    )


def main() -> None:
    gsm8k = Path(sys.argv[1], "gsm8k.jsonl").resolve()
    rows = [json.loads(line) for line in gsm8k.read_bytes().splitlines()]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "rewards.py").write_text(REWARDS)
        with (folder / "many.jsonl").open("w") as file:
            for number in range(MANY_TASKS):
                row = rows[number % len(rows)]
                print(json.dumps({**row, "answer": f"{row['answer']}{number}"}), file=file)
        measure(f"{len(rows)} GSM8K tasks, a regex", folder, "regex", gsm8k)
        measure(f"{len(rows)} GSM8K tasks, math-verify", folder, "math_verify", gsm8k)
        measure(f"{MANY_TASKS:,} tasks, a trivial reward", folder, "trivial", folder / "many.jsonl")


if __name__ == "__main__":
    main()
