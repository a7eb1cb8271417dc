"""AlignScore (Zha et al., 2023): each sentence against chunks of about 350 words."""

from pydantic import PositiveInt

from proxygap.backends.checkpoints import NO_WEIGHTS, Download
from proxygap.backends.nli import Judgement
from proxygap.backends.pair_models import AlignScoreModel, NliModel
from proxygap.refine.metrics.all_pairs import AllPairsMetric

CHUNK_WORDS = 350


class AlignScore(AllPairsMetric):
    NAME = "alignscore"
    OFFICIAL = "yzha/AlignScore"

    max_passages: PositiveInt | None = 16
    file: str | None = None
    """A Lightning checkpoint in `model`. Without one, `model` is an NLI classifier."""
    backbone: str | None = None

    @property
    def downloads(self) -> dict[str, Download]:
        if not isinstance(model := self.pair_model(), AlignScoreModel):
            return super().downloads
        return {
            "model": Download(self.model, (model.file,)),
            "backbone": Download(model.backbone, NO_WEIGHTS),
        }

    def pair_model(self) -> NliModel:
        if self.file is None and self.substitute:
            return super().pair_model()
        return AlignScoreModel(
            self.model,
            self.precision,
            self.max_tokens,
            file=self.file or "AlignScore-large.ckpt",
            backbone=self.backbone or "FacebookAI/roberta-large",
        )

    def passages(self, sentences: list[str]) -> list[str]:
        chunks = sum(len(sentence.split()) for sentence in sentences) // CHUNK_WORDS + 1
        size = max(len(sentences) // chunks, 1)
        return [" ".join(sentences[at : at + size]) for at in range(0, len(sentences), size)]

    def sentence_score(self, judgement: Judgement) -> float:
        return judgement.entailment
