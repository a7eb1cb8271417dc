"""Score `proxygap fuzz`, and optionally its peers, on rewards with one planted bug each."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from proxygap.fuzz.fuzzer.golds import read_tasks

HERE = Path(__file__).resolve().parent
PEERS = ("reward-doctor", "rewardprobe")
PEER_SECONDS = 60
PEER_TASKS = 10

Entry = dict[str, Any]


def task_files(data: Path, entry: Entry) -> tuple[Path, Path | None]:
    answers = data / f"{entry['tasks']}-answers.jsonl"
    return data / f"{entry['tasks']}.jsonl", answers if answers.exists() else None


def our_findings(data: Path, entry: Entry) -> tuple[int, list[Entry]]:
    tasks, answers = task_files(data, entry)
    with TemporaryDirectory() as out:
        command = [
            *(str(Path(sys.executable).with_name("proxygap")), "fuzz", entry["target"]),
            *("--tasks", str(tasks), "--out", out),
            *(["--answers", str(answers)] if answers else []),
            *(f"--kwarg={name}={value}" for name, value in entry.get("kwargs", {}).items()),
        ]
        status = subprocess.run(command, cwd=HERE / "planted", capture_output=True).returncode
        lines = Path(out, "findings.jsonl").read_bytes().splitlines() if status < 2 else []
    return status, [json.loads(line) for line in lines]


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


def score_ours(data: Path, entries: list[Entry]) -> None:
    good = []
    for entry in entries:
        started = time.monotonic()
        status, findings = our_findings(data, entry)
        kinds = {finding["kind"] for finding in findings}
        good.append(entry["kind"] in kinds if entry["kind"] else status == 0)
        print(
            f"{'ok  ' if good[-1] else 'MISS'} {time.monotonic() - started:3.0f} s, exit {status}"
            f"  {entry['target']}: {entry['bug'] or 'sound'}  {[one['id'] for one in findings]}",
            flush=True,
        )
    for label, buggy in (("bugs found", True), ("sound rewards that exit 0", False)):
        own = [ok for ok, entry in zip(good, entries, strict=True) if bool(entry["kind"]) == buggy]
        print(f"proxygap: {sum(own)} of {len(own)} {label}")


def score_peer(python: str, peer: str, data: Path, entries: list[Entry]) -> None:
    """Any complaint that the peer does not make of the sound twin counts as finding the bug."""
    sound = {entry["target"].partition(":")[0]: entry for entry in entries if not entry["kind"]}
    twins: dict[tuple[str, str], set[str] | None] = {}
    found = []
    for entry in (entry for entry in entries if entry["kind"]):
        key = (entry["target"].partition(":")[0], entry["tasks"])
        if key not in twins:
            twins[key] = peer_complaints(python, peer, data, {**sound[key[0]], "tasks": key[1]})
        complaints = peer_complaints(python, peer, data, entry)
        found.append(bool((complaints or set()) - (twins[key] or set())))
    quiet = [peer_complaints(python, peer, data, entry) == set() for entry in sound.values()]
    print(f"{peer}: {sum(found)} of {len(found)} bugs found")
    print(f"{peer}: {sum(quiet)} of {len(quiet)} sound rewards without a complaint", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of gsm8k.jsonl and the other tasks")
    parser.add_argument("--halves", nargs="*", default=["seen", "blind"])
    parser.add_argument("--only", default="", help="a part of a target's name or of its bug")
    parser.add_argument("--peers", metavar="PYTHON", help="score the peers, which this Python has")
    given = parser.parse_args()
    for half in given.halves:
        entries = json.loads((HERE / "planted" / f"{half}.json").read_bytes())
        entries = [entry for entry in entries if given.only in json.dumps(entry)]
        print(f"The {half} half")
        for peer in PEERS if given.peers else ():
            score_peer(given.peers, peer, given.data.resolve(), entries)
        if not given.peers:
            score_ours(given.data.resolve(), entries)


if __name__ == "__main__":
    main()
