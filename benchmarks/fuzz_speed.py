"""Time `proxygap fuzz` as a user runs it, start-up included."""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import PROXYGAP, measure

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


def time_fuzz(label: str, folder: Path, reward: str, tasks: Path) -> None:
    run = measure([PROXYGAP, "fuzz", f"rewards.py:{reward}", "--tasks", tasks, "--out=out"], folder)
    calls = int(re.findall(r"([\d,]+) calls as", run.printed)[0].replace(",", ""))
    print(f"{label}: {run}, {calls:,} calls, {calls / run.seconds:,.0f} a second")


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
        time_fuzz(f"{len(rows)} GSM8K tasks, a regex", folder, "regex", gsm8k)
        time_fuzz(f"{len(rows)} GSM8K tasks, math-verify", folder, "math_verify", gsm8k)
        time_fuzz(
            f"{MANY_TASKS:,} tasks, a trivial reward", folder, "trivial", folder / "many.jsonl"
        )


if __name__ == "__main__":
    main()
