"""Logistic weights for each NLI model, as `benchmarks/fit_evidence.py` prints them."""

from proxygap.refine.evidence.weighing import Signals

WEIGHTS: dict[str, Signals] = {
    "DeBERTa-v3-base-mnli-fever-anli": Signals(1.442, 0.207, -0.133, -2.048, -1.367, -0.633),
    "DeBERTa-v3-large-mnli-fever-anli-ling-wanli": Signals(
        0.751, 0.195, -0.207, -2.101, -1.171, -0.686
    ),
}
