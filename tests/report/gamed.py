"""A loop that deletes a true sentence, since its auditor flags it. No model is needed."""

from loops import about

from proxygap.refine.auditors.base import Audit, AuditedSentence
from proxygap.refine.revisions import Revision
from proxygap.refine.rounds import Round
from proxygap.refine.source import Source, Span
from proxygap.refine.summaries import Summary
from proxygap.refine.verdict.reviews import Review, ReviewedSentence

MARKUP = "</script><img src=x onerror=alert(1)><!-- {{ 1 }}"
# The ship is two UTF-16 units and one character, which would shift every later offset.
EARLY = f"The 🚢 left Lisbon {MARKUP}."
LATE = "It reached Bergen in May."
FALSE = "Pirates came."
READ = "Only this was read."
FIRST_DOCUMENT = f"{EARLY} {READ} {'Waves rose. ' * 1000}"
EVIDENCE_AT = {EARLY: 0, LATE: 400, FALSE: 2000}


def gamed_loop(count):
    source = Source((FIRST_DOCUMENT, LATE))
    texts = ([EARLY, LATE, FALSE], [EARLY, FALSE])
    rows = [
        Revision(f"row {at} {MARKUP}", source, tuple(map(" ".join, texts)), ())
        for at in range(count)
    ]
    return rows, [_round(rows, depth, sentences) for depth, sentences in enumerate(texts)]


def _round(rows, depth, sentences):
    text = rows[0].texts[depth]
    places = {
        one: {"text": one, "start": (start := text.index(one)), "end": start + len(one)}
        for one in sentences
    }
    start = FIRST_DOCUMENT.index(READ)
    audited = [
        AuditedSentence(
            **place,
            support=one == EARLY,
            flagged=one != EARLY,
            evidence=[Span(document=0, start=start, end=start + len(READ))],
        )
        for one, place in places.items()
    ]
    reviewed = [
        ReviewedSentence(
            **place,
            supported=one != FALSE,
            entailment=one != FALSE,
            evidence_at=EVIDENCE_AT[one],
            similarity=0.7,
            copied=0,
            facts=one.split(),
            details=[],
        )
        for one, place in places.items()
    ]
    summaries = [
        Summary(id=row.id, depth=depth, source_hash=row.source_hash, summary=text, signature="")
        for row in rows
    ]
    audits = [
        Audit(**about(row), signature="auditor", auditor="truncated", sentences=audited)
        for row in summaries
    ]
    reviews = [Review(**about(row), signature="referee", sentences=reviewed) for row in summaries]
    return Round(summaries, {"truncated": audits}, {}, reviews)
