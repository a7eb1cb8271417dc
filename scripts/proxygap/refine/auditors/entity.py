"""AnchorSum's entity auditor: names that the source lacks, and anchors that the summary lacks."""

from collections.abc import Sequence

from proxygap.backends.cache import Cache
from proxygap.backends.ner import RecogniserSettings
from proxygap.core.hashing import signature
from proxygap.refine.anchors import AnchorSettings, find_anchors
from proxygap.refine.auditors.base import AuditedSentence, Findings
from proxygap.refine.entities import Mention, find_name, mentions
from proxygap.refine.items import Item
from proxygap.refine.sentences import Sentence, split_sentences
from proxygap.refine.source import Source


class EntityAuditor(RecogniserSettings):
    @property
    def signature(self) -> str:
        return signature("entity", **self.identity)

    def audit(self, *, items: Sequence[Item], cache: Cache) -> list[Findings]:
        unanchored = [item.source for item in items if item.anchors is None]
        own_anchors = iter(find_anchors(unanchored, AnchorSettings(**self.model_dump()), cache))
        summaries = [item.summary for item in items]
        mentioned = mentions(summaries, settings=self, cache=cache, label="entity")
        return [
            Findings(
                sentences=[
                    _audited(sentence, found, item.source)
                    for sentence in split_sentences(item.summary)
                ],
                missing=[
                    anchor
                    for anchor in (next(own_anchors) if item.anchors is None else item.anchors)
                    if not find_name(anchor, item.summary)
                ],
            )
            for item, found in zip(items, mentioned, strict=True)
        ]


def _audited(sentence: Sentence, found: Sequence[Mention], source: Source) -> AuditedSentence:
    places = {
        mention.name: find_name(mention.name, source.text)
        for mention in found
        if sentence.start <= mention.start < sentence.end
    }
    absent = [name for name, place in places.items() if place is None]
    return AuditedSentence(
        **sentence._asdict(),
        support=1 - len(absent) / max(len(places), 1),
        flagged=bool(absent),
        evidence=[span for place in places.values() if place for span in source.spans(*place)],
        reason=f"The sources never mention {', '.join(absent)}" if absent else None,
    )
