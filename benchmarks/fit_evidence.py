"""Fit the `evidence` auditor's weights for a model, on one half of the labelled sources.

python benchmarks/fit_evidence.py DATA MODEL [CACHE]

It prints an entry for scripts/proxygap/refine/evidence/fitted.py.
"""

import sys
from pathlib import Path, PurePath

import numpy as np
from labelled import read_labelled
from scipy.optimize import minimize

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import model_name
from proxygap.core.process import tune_process
from proxygap.refine.auditors.evidence import EvidenceAuditor

RIDGE = 0.5


def main(folder: str, model: str, cache: str | None = None) -> None:
    rows = [row for rows in read_labelled(Path(folder), "fit").values() for row in rows]
    weighed = EvidenceAuditor(model=model).weigh(
        items=[row.item for row in rows], cache=Cache(Path(cache) if cache else None)
    )
    examples = [
        (exhibits[0].signals, 1 if supported else -1)
        for row, sentences in zip(rows, weighed, strict=True)
        if len(sentences) == len(row.supported)
        for (_, exhibits), supported in zip(sentences, row.supported, strict=True)
        if len(exhibits) == 1
    ]
    signals, signs = map(np.array, zip(*examples, strict=True))

    def loss(weights: np.ndarray) -> float:
        misfit = np.logaddexp(0, -signs * (signals @ weights)).sum()
        return float(misfit + RIDGE * weights[1:] @ weights[1:])

    weights = minimize(loss, np.zeros(signals.shape[1])).x.round(3).tolist()
    print(f"# On {len(examples)} sentences.")
    print(f'"{PurePath(model_name(model)).name}": Signals{tuple(weights)},')


if __name__ == "__main__":
    tune_process()
    main(*sys.argv[1:])
