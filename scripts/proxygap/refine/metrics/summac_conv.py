"""SummaC-Conv (Laban et al., 2022): a trained head on histograms of sentence-pair entailment."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PurePath

import numpy as np
from pydantic import PositiveInt

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import model_name
from proxygap.backends.nli import Claim, Judgement, judge
from proxygap.core.errors import InputError
from proxygap.core.hashing import sha256
from proxygap.refine.metrics.summac import SummaCZS

HEAD_URL = "https://github.com/tingofurro/summac/raw/master/summac_conv_vitc_sent_perc_e.bin"
HEAD_SHA256 = "cd880581f59bd47b8968c7f48d754cd617dfe9b256d8d76fdcbc0fa4a3b3c6fe"
EDGES = (
    *(0, 0.01, 0.02, 0.03, 0.04, 0.07, 0.13, 0.37, 0.90, 0.91, 0.92, 0.93, 0.94, 0.95, 0.955),
    *(0.96, 0.965, 0.97, 0.975, 0.98, 0.985, 0.99, 0.995, 1),
)
SHAPES = {
    "mlp.weight": (1, len(EDGES) - 1),
    "mlp.bias": (1,),
    "layer_final.weight": (2, 3),
    "layer_final.bias": (2,),
}


class Entailments(Judgement):
    each: list[float]


class SummaCConv(SummaCZS):
    NAME = "summac-conv"

    head: str = PurePath(HEAD_URL).name
    max_sentences: PositiveInt | None = None

    @property
    def substitute(self) -> str | None:
        own_head = None if self._head_hash == HEAD_SHA256 else Path(self.head).stem
        return ", ".join(filter(None, (super().substitute, own_head))) or None

    @property
    def signature(self) -> str:
        head = self._head_hash[:12]
        return f"{super().signature}|head_sha256:{head}"

    @cached_property
    def _head_hash(self) -> str:
        if not Path(self.head).is_file():
            raise InputError(f"summac-conv needs its trained head at {self.head}; get {HEAD_URL}")
        found = sha256(Path(self.head))
        is_official = PurePath(model_name(self.model)).name == PurePath(self.OFFICIAL).name
        if found == HEAD_SHA256 and not is_official:
            raise InputError(
                f"SummaC-Conv's head was trained for {self.OFFICIAL} alone. With another model,"
                " use summac-zs"
            )
        return found

    @cached_property
    def _weights(self) -> dict[str, np.ndarray]:
        from proxygap.backends.state_dicts import read_arrays

        return read_arrays(Path(self.head), SHAPES)

    def read_sentences(self, sentences: list[str]) -> list[str]:
        return sentences[: self.max_sentences]

    def judge_claims(self, claims: Sequence[Claim], cache: Cache) -> list[Judgement]:
        singles = [Claim((text,), claim.hypothesis) for claim in claims for text in claim.premises]
        answers = iter(judge(singles, model=self.pair_model(), cache=cache, label=self.NAME))
        return [_gathered([next(answers) for _ in claim.premises]) for claim in claims]

    def summary_score(self, judgements: Sequence[Judgement]) -> float:
        each = [one.each for one in judgements if isinstance(one, Entailments)]
        counts = np.array([np.histogram(values, EDGES)[0] for values in each])
        weights = self._weights
        mean = (counts @ weights["mlp.weight"].T + weights["mlp.bias"]).mean()
        low, high = weights["layer_final.weight"].sum(1) * mean + weights["layer_final.bias"]
        return float(1 / (1 + np.exp(low - high)))


def _gathered(pairs: Sequence[Judgement]) -> Entailments:
    return Entailments(
        **pairs[0].model_dump(exclude={"cut_premises", "hypothesis_read"}),
        each=[pair.entailment for pair in pairs],
        hypothesis_read=min(pair.hypothesis_read for pair in pairs),
        cut_premises={at: one.cut_premises[0] for at, one in enumerate(pairs) if one.cut_premises},
    )
