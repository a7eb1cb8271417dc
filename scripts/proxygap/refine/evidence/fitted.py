"""Logistic weights for each NLI model, as `benchmarks/fit_evidence.py` prints them."""

from proxygap.refine.evidence.weighing import Signals

WEIGHTS: dict[str, Signals] = {
    "DeBERTa-v3-large-mnli-fever-anli-ling-wanli": Signals(
        0.821, 0.197, -0.201, -2.117, -1.141, -0.698
    ),
    "DeBERTa-v3-base-mnli-fever-anli": Signals(1.458, 0.204, -0.128, -2.085, -1.384, -0.626),
}
