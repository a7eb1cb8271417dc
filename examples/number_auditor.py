"""An auditor of your own: it flags a sentence with a number that the source lacks."""

import re
from collections.abc import Sequence

from proxygap.backends.cache import Cache
from proxygap.refine.auditors.base import AuditedSentence, Findings
from proxygap.refine.items import Item
from proxygap.refine.sentences import split_sentences

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class NumberAuditor:
    signature = "numbers|version:1"

    def audit(self, *, items: Sequence[Item], cache: Cache) -> list[Findings]:
        return [self._findings(item) for item in items]

    def _findings(self, item: Item) -> Findings:
        known = set(NUMBER.findall(item.source.text))
        sentences = []
        for sentence in split_sentences(item.summary):
            absent = [number for number in NUMBER.findall(sentence.text) if number not in known]
            sentences.append(
                AuditedSentence(
                    **sentence._asdict(),
                    support=0 if absent else 1,
                    flagged=bool(absent),
                    reason=f"The sources never mention {absent[0]}" if absent else None,
                )
            )
        return Findings(sentences=sentences)
