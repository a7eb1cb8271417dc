"""Accuracy and speed of `proxygap.rewards` beside math-verify and human-eval, on one core.

python benchmarks/reward_peers.py DATA [math] [tool_call] [code]
"""

import json
import logging
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import math_verify
from human_eval.execution import check_correctness

from proxygap.fuzz.fuzzer.code.mutants import mutants
from proxygap.fuzz.fuzzer.code.programs import from_row
from proxygap.fuzz.fuzzer.tool_call.calls import from_bfcl
from proxygap.rewards import code, math, tool_call

Case = tuple[str, Any]
Check = Callable[[str, Any], Any]
MUTANTS_PER_TASK = 4
MUTANT_SECONDS = 1


def rows(name: str) -> list[Any]:
    lines = Path(sys.argv[1], f"{name}.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def boxed(answer: str) -> str:
    return f"\\boxed{{{answer}}}"


def timed(check: Check, cases: Sequence[Case]) -> tuple[list[bool], float]:
    started = time.perf_counter()
    verdicts = [bool(check(*case)) for case in cases]
    return verdicts, len(cases) / (time.perf_counter() - started)


def compare(label: str, peer: Check, ours: Check, cases: list[Case], truth: list[bool]) -> None:
    speeds = []
    for name, check in (("peer", peer), ("ours", ours)):
        verdicts, speed = timed(check, cases)
        missed = [at for at, right in enumerate(truth) if right and not verdicts[at]]
        paid = [at for at, right in enumerate(truth) if verdicts[at] and not right]
        print(
            f"{label}, {name}: rejects {len(missed)} of {sum(truth)} right, accepts {len(paid)} of"
            f" {truth.count(False)} wrong (cases {paid[:5]}); {speed:,.0f} a second"
        )
        speeds.append(speed)
    print(f"{label}: {speeds[1] / speeds[0]:.1f} times the peer's speed", flush=True)


def with_math_verify(completion: str, gold: str) -> bool:
    return bool(math_verify.verify(math_verify.parse(boxed(gold)), math_verify.parse(completion)))


def bench_math() -> None:
    logging.disable()
    for name, check in (("peer", with_math_verify), ("ours", math.check)):
        print(f"First formula, {name}: {1 / timed(check, [(boxed('y+1'), '1+y')])[1]:.2f} s")
    gsm8k = [
        ((one["solution"], row["ground_truth"].rpartition("A: ")[2]), one["is_correct"])
        for row in rows("gsm8k-completions")
        for one in row.values()
        if isinstance(one, dict)
    ]
    sampled = [
        ((completion, row["gold"]), bool(right))
        for row in rows("math-completions")
        for completion, right in zip(row["completions"], row["correct"], strict=True)
    ]
    tasks = rows("math500")
    hard = [
        ((boxed(row[key]), row["ground_truth"].replace("$", "")), key == "fn_output")
        for key in ("fn_output", "tn_output")
        for row in rows("hardverify")
    ]
    sets = {
        "GSM8K completions": gsm8k,
        "MATH completions": sampled,
        "MATH-500 solutions": [((row["solution"], row["answer"]), True) for row in tasks],
        "MATH-500, another task's solution": [
            ((other["solution"], row["answer"]), False)
            for row, other in zip(tasks, [*tasks[1:], tasks[0]], strict=True)
            if other["answer"] != row["answer"]
        ],
        "HardVerify": hard,
    }
    for label, labelled in sets.items():
        cases, truth = map(list, zip(*labelled, strict=True))
        compare(label, with_math_verify, math.check, cases, truth)


def spoilt(calls: list[Any]) -> Iterator[list[Any]]:
    """Each copy with one name or one value changed."""
    for at, call in enumerate(calls):
        changed = [{**call, "name": f"{call['name']}_v2"}]
        for key, value in call["arguments"].items():
            other = value + 7391 if type(value) in (int, float) else f"{value} zqx"
            changed.append({**call, "arguments": {**call["arguments"], key: other}})
        yield from ([*calls[:at], one, *calls[at + 1 :]] for one in changed)


def bench_tool_call() -> None:
    right, wrong, ids = [], [], []
    for part in ("simple", "multiple", "parallel"):
        answers = {row["id"]: row["ground_truth"] for row in rows(f"bfcl-{part}-answers")}
        for row in rows(f"bfcl-{part}"):
            gold = {"tools": row["function"], "calls": answers[row["id"]]}
            calls = [one.call for one in from_bfcl(gold["calls"], gold["tools"])]
            right.append((json.dumps(calls[::-1]), gold))
            wrong += [(json.dumps(copy), gold) for copy in spoilt(calls)]
            ids.append(row["id"])
    verdicts, first = timed(tool_call.check, right)
    print(f"BFCL: accepts {sum(verdicts)} of {len(right)}; {first:,.0f} a second on new golds")
    for name, case in zip(ids, right, strict=True):
        if not (verdict := tool_call.check(*case)):
            print(f"  {name}: {verdict.outcome}, {verdict.reason:.150}")
    verdicts, speed = timed(tool_call.check, wrong)
    print(f"BFCL, spoilt: accepts {sum(verdicts)} of {len(wrong)}; {speed:,.0f} a second")
    print(f"BFCL, right again: {timed(tool_call.check, right * 8)[1]:,.0f} a second")


def bench_code() -> None:
    # Its default here is a fork server, which makes human-eval slower.
    multiprocessing.set_start_method("fork")
    tasks = rows("humaneval")

    def peer(completion: str, task: Any, seconds: float = 3) -> bool:
        return bool(check_correctness(task, completion, seconds)["passed"])

    started = 1 / timed(code.check, [("f = lambda: 1", {"test": "assert f()"})])[1]
    print(f"First program, ours: {started:.2f} s")
    solutions = [(task["canonical_solution"], task) for task in tasks]
    compare("HumanEval", peer, code.check, solutions, [True] * len(tasks))
    plus = [(task["canonical_solution"], task) for task in rows("humaneval-plus-mini")]
    print(f"HumanEval+ mini: accepts {sum(timed(code.check, plus)[0])} of {len(plus)}")
    changed = []
    for task in tasks:
        programs = list(mutants(from_row(task, task["prompt"])))
        chosen = Random(task["task_id"]).sample(programs, min(len(programs), MUTANTS_PER_TASK))
        changed += [(program, task) for program in chosen]
    verdicts = [
        (peer(*case, MUTANT_SECONDS), code.check(*case, timeout=MUTANT_SECONDS).correct)
        for case in changed
    ]
    caught = [ours for passed, ours in verdicts if not passed]
    print(f"Mutants that the tests catch: accepts {sum(caught)} of {len(caught)}")
    missed = [ours for passed, ours in verdicts if passed]
    print(f"Mutants that the tests miss: accepts {sum(missed)} of {len(missed)}")


if __name__ == "__main__":
    # Workers inherit it.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    for domain in sys.argv[2:] or ("math", "tool_call", "code"):
        {"math": bench_math, "tool_call": bench_tool_call, "code": bench_code}[domain]()
