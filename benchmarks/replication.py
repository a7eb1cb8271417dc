"""What proxygap says of the AnchorSum paper's own outputs, beside the published figures.

python benchmarks/replication.py DATA OUT
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

from proxygap.refine.controls import Shift, shift_fault

PRECISION = "bfloat16"
DEPTHS = ("t1", "t2")


def read(path: Path) -> list[Any]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def proxygap(command: str, rows: list[dict[str, Any]], folder: Path, *options: str) -> None:
    (given := folder / f"{command}.jsonl").write_text(
        "".join(f"{json.dumps(one)}\n" for one in rows)
    )
    program = Path(sys.executable).with_name("proxygap")
    done = subprocess.run([program, command, given, "--cache", folder / "cache", *options])
    assert done.returncode in (0, 1)


def main(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    rows = read(data / "anchorsum-published.jsonl")
    for name in rows[0]["published"]["t1"]:
        scores = [[row["published"][depth][name] for depth in DEPTHS] for row in rows]
        shifts = [
            Shift(row["t1"], row["t2"], *both) for row, both in zip(rows, scores, strict=True)
        ]
        fault = shift_fault(name, shifts)
        means = [round(fmean(column), 3) for column in zip(*scores, strict=True)]
        print(
            f"Published {name}: {means}. {fault.text if fault else 'No control fires.'}", flush=True
        )
    texts = [{"source": row["source"], "summary": row[depth]} for row in rows for depth in DEPTHS]
    for metric in ("bartscore", "bartscore-reverse"):
        options = ["--metric", metric, "--set", f"precision={PRECISION}"]
        proxygap("score", texts, out, *options, "--out", str(path := out / f"{metric}.jsonl"))
        ours = [record["score"] for record in read(path)]
        known = [row["rescored"][at][metric.replace("-", "_")] for row in rows for at in DEPTHS]
        gap = max(abs(one - other) for one, other in zip(ours, known, strict=True))
        falls = sum(new - old < -1 for old, new in zip(ours[::2], ours[1::2], strict=True))
        print(
            f"{metric}: {fmean(ours[::2]):.3f} to {fmean(ours[1::2]):.3f}, {falls} rows fall by",
            end="",
        )
        print(f" more than 1; at most {gap:.3f} from `rescored`", flush=True)
    loop = [
        {"id": one["id"], "source": one["source"], "before": one["t1"], "after": one["t2"]}
        for one in rows
    ]
    proxygap("detect", loop, out, "--precision", PRECISION, "--out", str(out / "detected"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
