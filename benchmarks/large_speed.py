"""Time cold `proxygap audit` and `score` with the large models, beside a plain implementation.

python benchmarks/large_speed.py DATA [--sentences 100] [--precision auto]

The texts are the paper's own drafts and revisions. Both sides' times include their start.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agreement import gap_of_means, read, same_sentences
from measuring import PROXYGAP, measure

from proxygap.backends.checkpoints import locate
from proxygap.core.records import write_records
from proxygap.plan import catalog
from proxygap.plan.model_sets import LARGE
from proxygap.refine.auditors.base import audit_rows
from proxygap.refine.items import read_items
from proxygap.refine.metrics.base import score_rows
from proxygap.refine.sentences import split_sentences

SENTENCES_OF_A_TEXT = 2
# Each metric gets this many texts and these settings, since whole ones take half an hour a cluster.
METRICS = {
    "summac-zs": (3, {"max_passages": 20}),
    "alignscore": (3, {"max_passages": 2}),
    "bartscore": (12, {}),
}


def texts(data: Path) -> Iterator[dict[str, str]]:
    for row in read([data / "anchorsum-published.jsonl"]):
        for depth in ("base", "t1", "t2"):
            end = split_sentences(row[depth])[:SENTENCES_OF_A_TEXT][-1].end
            yield {"source": row["source"], "summary": row[depth][:end]}


def run_plainly(name: str, settings: dict[str, Any]) -> None:
    from plain_models import Plain

    table = catalog.AUDITORS | catalog.METRICS
    part = catalog.choose(table, name, LARGE.defaults(name) | settings)
    rows, cache = read_items(Path("texts.jsonl"), {}), Plain(settings=part.settings)
    records = (
        score_rows(rows, name=name, metric=part.build(), cache=cache)
        if name in METRICS
        else audit_rows(rows, name=name, auditor=part.build(), cache=cache)
    )
    write_records(Path("plain.jsonl"), records)


def compare(given: argparse.Namespace, name: str, count: int, settings: dict[str, Any]) -> None:
    locate(LARGE.defaults(name)["model"])  # So that no download is timed.
    command = ["score", "--metric"] if name in METRICS else ["audit", "--auditor"]
    pinned = {**settings, "precision": given.precision}
    options = [f"--set={key}={value}" for key, value in pinned.items()]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lines = (f"{json.dumps(row)}\n" for row in islice(texts(given.data), count))
        (folder / "texts.jsonl").write_text("".join(lines))
        ours = measure(
            [PROXYGAP, *command, name, "texts.jsonl", "--out=ours.jsonl", *options], folder
        )
        plain = measure([sys.executable, Path(__file__).resolve(), ".", "--plain", name], folder)
        both = [read([folder / f"{side}.jsonl"]) for side in ("ours", "plain")]
    agreement = (
        f"means {gap_of_means(*both)} apart"
        if name in METRICS
        else f"{same_sentences(*both, 'flagged')} flags the same"
    )
    ratio = plain.seconds / ours.seconds
    print(
        f"{name}, {count} texts: plain {plain}; proxygap {ours}; {ratio:.1f}x; {agreement}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=100, help="For the auditor.")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--plain", help=argparse.SUPPRESS)
    given = parser.parse_args()
    cases = {"truncated": (given.sentences // SENTENCES_OF_A_TEXT, {}), **METRICS}
    if given.plain:
        run_plainly(given.plain, cases[given.plain][1])
    else:
        for name, case in cases.items():
            compare(given, name, *case)
