"""An auditor with no blind spot: it finds each sentence's evidence anywhere in the sources."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePath

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings, model_name
from proxygap.backends.pair_models import NliModel
from proxygap.core.hashing import signature
from proxygap.refine.auditors.base import AuditedSentence, Findings
from proxygap.refine.evidence.fitted import WEIGHTS
from proxygap.refine.evidence.weighing import Exhibit, Signals, Weighed, weigh
from proxygap.refine.items import Item
from proxygap.refine.sentences import Sentence
from proxygap.refine.source import Source

MAX_TOKENS = 512
EXCERPT_PASSAGES = 2
# About the share of sentences with such a quotation that annotators call supported.
MISQUOTED_SUPPORT = 0.2
# For a model with no weights of its own: its own probability, less the gaps' usual toll.
UNFITTED = Signals(0, 1, 0, -1, -1, 0)


class EvidenceAuditor(ModelSettings):
    evidence_words: int = Field(170, ge=20, le=280)
    # Near the share of supported sentences in the fitted data, so both slips weigh alike.
    threshold: float = Field(0.65, gt=0, lt=1)

    @cached_property
    def _nli(self) -> NliModel:
        return NliModel(self.model, self.precision, MAX_TOKENS)

    @cached_property
    def _weights(self) -> Signals:
        return WEIGHTS.get(PurePath(model_name(self.model)).name, UNFITTED)

    @property
    def signature(self) -> str:
        weights = "uncalibrated" if self._weights is UNFITTED else ",".join(map(str, self._weights))
        settings = {**self.model_dump(), "model": self._nli.checkpoint, "weights": weights}
        return signature("evidence", **settings)

    def weigh(self, *, items: Sequence[Item], cache: Cache) -> list[Weighed]:
        return weigh(items, words=self.evidence_words, model=self._nli, cache=cache)

    def audit(self, *, items: Sequence[Item], cache: Cache) -> list[Findings]:
        return [
            Findings(sentences=[self._audited(*pair, item.source) for pair in weighed])
            for item, weighed in zip(items, self.weigh(items=items, cache=cache), strict=True)
        ]

    def _support(self, exhibit: Exhibit) -> float:
        support = 1 / (1 + math.exp(-math.sumprod(self._weights, exhibit.signals)))
        return round(min(support, MISQUOTED_SUPPORT) if exhibit.gaps.misquoted else support, 6)

    def _audited(
        self, sentence: Sentence, exhibits: Sequence[Exhibit], source: Source
    ) -> AuditedSentence:
        if not exhibits:
            return AuditedSentence(
                **sentence._asdict(), support=1, flagged=False, reason="It makes no claim"
            )
        weakest = min(exhibits, key=self._support)
        flagged = (support := self._support(weakest)) < self.threshold
        shown = sorted(weakest.passages[:EXCERPT_PASSAGES], key=lambda passage: passage.start)
        return AuditedSentence(
            **sentence._asdict(),
            support=support,
            flagged=flagged,
            evidence=[
                span for one in weakest.passages for span in source.spans(one.start, one.end)
            ],
            reason=_fault(weakest) if flagged else "The sources support this sentence",
            excerpt=" [...] ".join(passage.text for passage in shown) if flagged else None,
        )


def _fault(exhibit: Exhibit) -> str:
    whole, gaps = exhibit.judgements[0], exhibit.gaps
    if gaps.misquoted:
        return f'The sources lack the quotation "{gaps.misquoted[0]}"'
    if whole.contradiction > max(whole.entailment, whole.neutral):
        lacking = f", and never mention {', '.join(gaps.unknown)}" if gaps.unknown else ""
        return f"The sources contradict this sentence{lacking}"
    if gaps.unknown:
        return f"The sources never mention {', '.join(gaps.unknown)}"
    if gaps.weakest_claim:
        return f'The sources do not support the part "{gaps.weakest_claim}"'
    return "The sources do not support this sentence"
