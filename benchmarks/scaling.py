"""Time each interface on a small input, and on ten times its rows. Start-up is included.

python benchmarks/scaling.py DATA [WORD ...], where the words choose cases by their names.
"""

import json
import shutil
import sys
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agreement import read
from measuring import PROXYGAP, Measured, measure

from proxygap.refine.sentences import split_sentences

ROOT = Path(__file__).resolve().parents[1]
NUMBERS = "examples.number_auditor:NumberAuditor"
REWARD = "examples/gsm8k_reward.py:compute_score"
FRAME = "import pandas, proxygap; frame = pandas.read_json('{}.jsonl', lines=True, dtype=False); "
Case = Callable[[Path, int], Measured]


def command(line: str) -> Case:
    return lambda folder, _rows: measure([PROXYGAP, *line.split()], folder)


def function(rows: str, call: str) -> Case:
    return lambda folder, _rows: measure([sys.executable, "-c", FRAME.format(rows) + call], folder)


def fuzz_study(line: str, *, before: str) -> Case:
    def case(folder: Path, rows: int) -> Measured:
        verifiers = {"code": []}  # Its cases that never end would take most of the time.
        config = {"fuzz": {"tasks": rows // 10, "verifiers": verifiers}}
        (folder / "config.yaml").write_text(json.dumps(config))
        command(before)(folder, rows)
        return command(line)(folder, rows)

    return case


CASES: dict[str, tuple[int, Case]] = {
    "audit, evidence": (5, command("audit news.jsonl --models laptop --out out.jsonl")),
    "audit, no model": (100, command(f"audit news.jsonl --auditor {NUMBERS} --out out.jsonl")),
    "score, summac-zs": (5, command("score news.jsonl --metric summac-zs --models laptop --out o")),
    "score, rouge": (100, command("score news.jsonl --metric rouge --out out.jsonl")),
    "detect": (5, command("detect news.jsonl --out out")),
    "probe": (100, command("probe examples/overlap_checker.py:overlap --data news.jsonl --out o")),
    "fuzz": (500, command(f"fuzz {REWARD} --tasks tasks.jsonl --out out")),
    "proxygap.audit": (100, function("news", f"proxygap.audit(frame, auditor='{NUMBERS}')")),
    "proxygap.fuzz_reward": (500, function("tasks", f"proxygap.fuzz_reward('{REWARD}', frame)")),
    "run, planning": (100, command("""run --dry-run --config dataset={"path":"news.jsonl"}""")),
    "run, fuzz branch": (20, fuzz_study("run fuzz", before="--help")),
    "run, nothing to do": (20, fuzz_study("run fuzz", before="run fuzz")),
}


def write_inputs(data: Path, folder: Path, count: int) -> None:
    """Rows come round again where there are too few, each time with a text of their own."""

    def write(name: str, given: str, row: Callable[[int, Any], Any]) -> None:
        rows = enumerate(islice(cycle(read([data / given])), count))
        (folder / name).write_text("".join(f"{json.dumps(row(*one))}\n" for one in rows))

    def news(number: int, row: Any) -> Any:
        first, *rest = (one.text for one in split_sentences(row["summary"])[:2])
        texts = dict.fromkeys(("summary", "before"), " ".join([first, *rest]))
        source = f"Report {number}. {row['document']}"
        return {"source": source, **texts, "after": first, "reference": row["summary"]}

    write("news.jsonl", "summaries/multinews.jsonl", news)
    write(
        "tasks.jsonl", "rewards/gsm8k.jsonl", lambda n, row: row | {"answer": f"{row['answer']}{n}"}
    )


def main(data: Path, words: list[str]) -> None:
    print(f"--help: {measure([PROXYGAP, '--help'], ROOT).seconds:.2f} s")
    for name, (small, case) in CASES.items():
        if words and not any(word in name for word in words):
            continue
        runs = []
        for rows in (small, 10 * small):
            with TemporaryDirectory() as scratch:
                shutil.copytree(ROOT / "examples", Path(scratch, "examples"))
                write_inputs(data, Path(scratch), rows)
                runs.append(case(Path(scratch), rows))
        one, ten = runs
        growth = f"{ten.seconds / one.seconds:.1f}x and {ten.peak_mb / one.peak_mb:.2f}x"
        print(f"{name}, {small} rows: {one}; ten times: {ten}; {growth}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
