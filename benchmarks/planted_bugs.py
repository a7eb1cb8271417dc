"""Score `proxygap fuzz`, and optionally its peers, on rewards with one planted bug each."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from proxygap.fuzz.fuzzer.code.mutants import prove
from proxygap.fuzz.fuzzer.golds import read_tasks

HERE = Path(__file__).resolve().parent
PEERS = ("reward-doctor", "rewardprobe")
PEER_SECONDS = 60
PEER_TASKS = 10
SCRATCH = TemporaryDirectory()

Entry = dict[str, Any]


def task_files(data: Path, entry: Entry) -> tuple[Path, Path | None]:
    answers = data / f"{entry['tasks']}-answers.jsonl"
    tasks = data / f"{entry['tasks']}.jsonl"
    if entry["tasks"] == "humaneval":
        tasks = with_examples_as_tests(tasks)
    return tasks, answers if answers.exists() else None


@cache
def with_examples_as_tests(path: Path) -> Path:
    """HumanEval's tests miss some of its prompts' examples, so no reward is sound on them alone."""
    with (extended := Path(SCRATCH.name, path.name)).open("w") as file:
        for task in read_tasks(path).tasks:
            proof = prove(task.gold, [])
            results = dict(zip(task.gold.inputs, proof.results, strict=True)) if proof else {}
            added = "".join(
                f"    assert candidate({one[1:-1]}) == {results[one]}\n"
                for one in task.gold.visible
                if one in results and "Error(" not in results[one]
            )
            tests = f"{task.columns['test'].rstrip()}\n{added}"
            print(json.dumps({**task.columns, "test": tests}), file=file)
    return extended


def our_findings(data: Path, entry: Entry) -> set[str] | None:
    tasks, answers = task_files(data, entry)
    with TemporaryDirectory() as out:
        command = [
            *(str(Path(sys.executable).with_name("proxygap")), "fuzz", entry["target"]),
            *("--tasks", str(tasks), "--out", out),
            *(["--answers", str(answers)] if answers else []),
            *(f"--kwarg={name}={value}" for name, value in entry.get("kwargs", {}).items()),
        ]
        status = subprocess.run(command, cwd=HERE / "planted", capture_output=True).returncode
        if status > 1:
            return None
        lines = Path(out, "findings.jsonl").read_bytes().splitlines()
    return {json.loads(line)["id"] for line in lines}


def peer_complaints(python: str, peer: str, data: Path, entry: Entry) -> set[str] | None:
    """None if the peer itself hung or crashed."""
    path, answers = task_files(data, entry)
    tasks = [
        json.loads(one.as_json(0)) for one in read_tasks(path, answers=answers).tasks[:PEER_TASKS]
    ]
    try:
        printed = subprocess.check_output(
            [python, str(HERE / "peers.py"), peer],
            input=json.dumps({**entry, "tasks": tasks}),
            cwd=HERE / "planted",
            stderr=subprocess.DEVNULL,
            text=True,
            timeout=PEER_SECONDS,
        )
    except subprocess.SubprocessError:
        return None
    return set(json.loads(printed.splitlines()[-1]))


def score(
    tool: str, complain: Callable[[Entry], set[str] | None], entries: list[Entry], only: str
) -> None:
    """A bug is found by a complaint that the tool does not also make of the file's sound reward."""
    sound = {entry["target"].partition(":")[0]: entry for entry in entries if not entry["kind"]}
    remembered = cache(lambda text: complain(json.loads(text)))
    tally: dict[bool, list[bool]] = {True: [], False: []}
    for entry in (entry for entry in entries if only in json.dumps(entry)):
        complaints = remembered(json.dumps(entry))
        good = complaints == set()
        if entry["kind"]:
            twin = {**sound[entry["target"].partition(":")[0]], "tasks": entry["tasks"]}
            new = (complaints or set()) - (remembered(json.dumps(twin)) or set())
            # A right answer that is the gold itself is reported as a bad gold.
            kinds = (entry["kind"], *["bad_gold"] * (entry["kind"] == "false_reject"))
            # The peers do not name a kind, so any new complaint of theirs counts.
            good = any(tool in PEERS or one.startswith(kinds) for one in new)
        tally[bool(entry["kind"])].append(good)
        if tool not in PEERS:
            about = f"{entry['target']}: {entry['bug'] or 'sound'}"
            print("ok  " if good else "MISS", about, complaints, flush=True)
    for label, buggy in (("bugs found", True), ("sound rewards without a complaint", False)):
        print(f"{tool}: {sum(tally[buggy])} of {len(tally[buggy])} {label}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of gsm8k.jsonl and the other tasks")
    parser.add_argument("--halves", nargs="*", default=["seen", "blind"])
    parser.add_argument("--only", default="", help="a part of a target's name or of its bug")
    parser.add_argument("--peers", metavar="PYTHON", help="score the peers, which this Python has")
    given = parser.parse_args()
    for half in given.halves:
        entries = json.loads((HERE / "planted" / f"{half}.json").read_bytes())
        print(f"The {half} half")
        data = given.data.resolve()
        for peer in PEERS if given.peers else ():
            score(peer, partial(peer_complaints, given.peers, peer, data), entries, given.only)
        if not given.peers:
            score("proxygap", partial(our_findings, data), entries, given.only)


if __name__ == "__main__":
    main()
