"""AnchorSum's NLI auditor, blind spot included: it reads only the start of the source."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings
from proxygap.backends.nli import Claim, Judgement, judge
from proxygap.backends.pair_models import NliModel
from proxygap.core.hashing import signature
from proxygap.refine.auditors.base import AuditedSentence, Findings
from proxygap.refine.auditors.labels import objection
from proxygap.refine.items import Item
from proxygap.refine.sentences import Sentence, split_sentences
from proxygap.refine.source import Source


class TruncatedAuditor(ModelSettings):
    max_tokens: int = Field(512, ge=16)

    @cached_property
    def _nli(self) -> NliModel:
        return NliModel(self.model, self.precision, self.max_tokens)

    @property
    def signature(self) -> str:
        return signature("truncated", **{**self.model_dump(), "model": self._nli.checkpoint})

    def audit(self, *, items: Sequence[Item], cache: Cache) -> list[Findings]:
        split = [(item.source, split_sentences(item.summary)) for item in items]
        claims = [Claim((source.text,), one.text) for source, several in split for one in several]
        judgements = iter(judge(claims, model=self._nli, cache=cache, label="truncated"))
        return [
            Findings(sentences=[_audited(one, source, next(judgements)) for one in several])
            for source, several in split
        ]


def _audited(sentence: Sentence, source: Source, judgement: Judgement) -> AuditedSentence:
    reason = objection(judgement)
    return AuditedSentence(
        **sentence._asdict(),
        support=judgement.entailment,
        flagged=reason is not None,
        evidence=source.spans(0, judgement.cut_premises.get(0, len(source.text))),
        reason=reason,
    )
