"""Logistic weights for each NLI model, as `benchmarks/fit_evidence.py` prints them."""

from proxygap.refine.evidence.weighing import Signals

WEIGHTS: dict[str, Signals] = {}
