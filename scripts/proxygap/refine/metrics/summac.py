"""SummaC-ZS (Laban et al., 2022), on pairs of single sentences."""

from pydantic import Field, PositiveInt

from proxygap.backends.nli import Judgement
from proxygap.refine.metrics.all_pairs import AllPairsMetric


class SummaCZS(AllPairsMetric):
    NAME = "summac-zs"
    OFFICIAL = "tals/albert-xlarge-vitaminc-mnli"
    MIN_SENTENCE_CHARACTERS = 11

    max_tokens: int = Field(500, ge=16)
    max_passages: PositiveInt | None = 100

    def passages(self, sentences: list[str]) -> list[str]:
        return sentences

    def sentence_score(self, judgement: Judgement) -> float:
        return judgement.entailment - judgement.contradiction
