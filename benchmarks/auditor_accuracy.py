"""Auditors against annotators' labels, on the half of the sources that nothing was fitted on.

python benchmarks/auditor_accuracy.py DATA [NAME ...] [--sentences N] [--models SET] [--cache DIR]
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np
from labelled import Labelled, read_labelled
from scipy import stats

from proxygap.api.choice import Choice
from proxygap.core.process import tune_process
from proxygap.plan import catalog
from proxygap.refine.items import Item
from proxygap.refine.sentences import split_sentences

RESAMPLES, BINS = 2000, 10
# All pairs would take a hundred passes of the model for each sentence.
SUMMAC_SETTINGS = {"max_passages": 10}

Scored = tuple[float, bool]
"""A score, and whether it is a pass."""


def sample(rows: list[Labelled], sentences: int) -> list[Labelled]:
    """A larger sample holds the smaller one."""
    shuffled = Random(0).sample(rows, len(rows))
    before = np.cumsum([0, *(len(row.supported) for row in shuffled)])
    return [row for row, count in zip(shuffled, before, strict=False) if count < sentences]


def judged(name: str, rows: list[Labelled], given: argparse.Namespace) -> list[list[Scored]]:
    if name in catalog.AUDITORS:
        part, cache = Choice(name, None, given.models, None, given.cache).resolve(catalog.AUDITORS)
        audits = part.build().audit(items=[row.item for row in rows], cache=cache)
        found = [[(one.support, not one.flagged) for one in audit.sentences] for audit in audits]
    else:
        choice = Choice(name, None, given.models, SUMMAC_SETTINGS, given.cache)
        part, cache = choice.resolve(catalog.METRICS)
        split = [
            [
                Item(id=0, source=row.item.source, summary=sentence.text)
                for sentence in split_sentences(row.item.summary)
            ]
            for row in rows
        ]
        results = iter(part.build().measure(items=sum(split, []), cache=cache))  # noqa: RUF017
        # It skips a very short sentence, which then counts as passed.
        scores = [[getattr(next(results), "score", 1) for _ in items] for items in split]
        found = [[(score, score > 0) for score in several] for several in scores]
    return [
        several if len(several) == len(row.supported) else [min(several)]
        for row, several in zip(rows, found, strict=True)
    ]


def auc(table: np.ndarray) -> float:
    supported = table[:, 0] == 1
    count = supported.sum()
    wins = stats.rankdata(table[:, 1])[supported].sum() - count * (count + 1) / 2
    return float(wins / (count * (len(table) - count)))


def describe(rows: list[Labelled], found: list[list[Scored]]) -> str:
    by_source: dict[str, list[tuple[bool, float, bool]]] = {}
    for row, several in zip(rows, found, strict=True):
        pairs = zip(row.supported, several, strict=True)
        by_source.setdefault(row.item.source.hash, []).extend((a, *b) for a, b in pairs)
    groups = [np.array(group, dtype=float) for group in by_source.values()]
    table, rng = np.concatenate(groups), Random(0)
    resampled = [auc(np.concatenate(rng.choices(groups, k=len(groups)))) for _ in range(RESAMPLES)]
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    labels, scores, passes = table.T
    balanced = (passes[labels == 1].mean() + 1 - passes[labels == 0].mean()) / 2
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    calibration = sum(abs((labels - scores)[bins == one].sum()) for one in range(BINS)) / len(table)
    return (
        f"{len(table)} sentences, AUC {auc(table):.3f} [{low:.2f}, {high:.2f}],"
        f" balanced accuracy {balanced:.3f}, calibration error {calibration:.3f}"
    )


if __name__ == "__main__":
    tune_process()
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=["evidence"])
    parser.add_argument("--sentences", type=int, default=10**9, help="About so many of each set.")
    parser.add_argument("--models", default="large")
    parser.add_argument("--cache", type=Path)
    given = parser.parse_args()
    for name in given.names:
        for label, rows in read_labelled(given.data, "report").items():
            chosen = sample(rows, given.sentences)
            print(f"{name}, {label}: {describe(chosen, judged(name, chosen, given))}", flush=True)
