"""ROUGE (Lin, 2004) against a reference summary, through Google's rouge-score."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Literal

from proxygap.backends.cache import Cache
from proxygap.core.errors import RowError
from proxygap.core.hashing import signature
from proxygap.core.settings import Settings
from proxygap.refine.items import Item
from proxygap.refine.metrics.base import NO_REFERENCE, Measurement
from proxygap.refine.sentences import split_sentences


class Rouge(Settings):
    """The F-measure, with stemming."""

    variant: Literal["rouge1", "rouge2", "rougeL", "rougeLsum"] = "rougeLsum"

    @property
    def substitute(self) -> None:
        return None

    @property
    def signature(self) -> str:
        return signature("rouge", variant=self.variant, package=version("rouge-score"))

    def measure(self, *, items: Sequence[Item], cache: Cache) -> list[Measurement | RowError]:
        # It imports NLTK, which takes a second.
        from rouge_score.rouge_scorer import RougeScorer

        scorer = RougeScorer([self.variant], use_stemmer=True)

        def measured(reference: str, summary: str) -> Measurement:
            score = scorer.score(_by_line(reference), _by_line(summary))[self.variant].fmeasure
            return Measurement(score=round(score, 6), source_read=0, summary_read=1)

        return [
            measured(one.reference, one.summary) if one.reference else RowError(NO_REFERENCE)
            for one in items
        ]


def _by_line(text: str) -> str:
    """rougeLsum takes each line for a sentence."""
    return "\n".join(" ".join(sentence.text.split()) for sentence in split_sentences(text))
