"""Each row's texts, changes, flags and scores, as the page's script reads them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, Protocol

from proxygap.refine.auditors.base import Audit
from proxygap.refine.joining import Keyed
from proxygap.refine.measures import OWN_PROXY
from proxygap.refine.rounds import Round
from proxygap.refine.source import Source
from proxygap.refine.summaries import depth_name
from proxygap.report.tables import number

# Past this, difflib may ignore frequent words, or a looping text would take it quadratic time.
EXACT_DIFF_WORDS = 600
# About 2,000 news clusters. With more, a browser would be slow to open the page.
MAX_SOURCE_CHARACTERS = 25_000_000

Json = dict[str, Any]


class Sourced(Keyed, Protocol):
    @property
    def source(self) -> Source: ...


@dataclass(frozen=True)
class History:
    row: Json
    documents: Sequence[str] | None
    """Apart, so that an archive can leave them out."""


def histories(
    rows: Sequence[Sourced], loops: Mapping[str, Sequence[Round]], names: Sequence[str] = ()
) -> list[History]:
    """`names` are those of the versions, if not their depths."""
    aligned = {loop: [one.aligned(rows) for one in rounds] for loop, rounds in loops.items()}
    sizes = accumulate(sum(map(len, row.source.documents)) for row in rows)
    return [
        History(
            {
                "id": row.id,
                "loops": [
                    {"name": loop, "versions": _versions(rounds, at, names)}
                    for loop, rounds in aligned.items()
                ],
            },
            row.source.documents if size <= MAX_SOURCE_CHARACTERS else None,
        )
        for at, (row, size) in enumerate(zip(rows, sizes, strict=True))
    ]


def word_diff(before: str, after: str) -> list[tuple[str, str]]:
    """Stretches that were kept ("="), deleted ("-") or added ("+")."""
    old, new = (re.findall(r"\S+\s*", text) for text in (before, after))
    matcher = SequenceMatcher(
        a=[word.strip() for word in old],
        b=[word.strip() for word in new],
        autojunk=len(new) > EXACT_DIFF_WORDS,
    )
    stretches = []
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        was, now = "".join(old[old_start:old_end]), "".join(new[start:end])
        stretches += [("=", now)] if tag == "equal" else [("-", was), ("+", now)]
    return [stretch for stretch in stretches if stretch[1]]


def _versions(rounds: Sequence[Round], at: int, names: Sequence[str]) -> list[Json]:
    versions: list[Json] = []
    before = None
    for depth, records in enumerate(rounds):
        record = records.summaries[at]
        text = record.summary
        versions.append(
            {
                "name": names[depth] if names else depth_name(depth),
                "text": text,
                "diff": None if before is None or text is None else word_diff(before, text),
                "issues": [issue.replace("_", " ") for issue in record.issues],
                "reply": record.raw if "chatter" in record.issues else None,
                "errors": _errors(records, at),
                "notes": _notes(records, at),
                "flags": [flag for rows in records.audits.values() for flag in _flags(rows[at])],
                "reviews": [
                    one.model_dump(include={"start", "end", "supported", "evidence_at"})
                    for one in (records.reviews and records.reviews[at].sentences) or []
                ],
            }
        )
        before = text
    return versions


def _flags(audit: Audit) -> list[Json]:
    return [
        {
            "auditor": audit.auditor,
            **one.model_dump(include={"start", "end", "support", "reason", "evidence"}),
        }
        for one in audit.sentences or []
        if one.flagged
    ]


def _errors(records: Round, at: int) -> list[str]:
    if error := records.summaries[at].error:
        return [error]
    judged = {
        **{name: rows[at].error for name, rows in (records.audits | records.scores).items()},
        "the referee": records.reviews[at].error if records.reviews else None,
    }
    return [f"{name}: {error}" for name, error in judged.items() if error]


def _notes(records: Round, at: int) -> list[str]:
    audits = [rows[at] for rows in records.audits.values()]
    scores = [rows[at] for rows in records.scores.values()]
    figures = [
        *([f"{OWN_PROXY} {records.own_proxy[at]:.4g}"] if records.own_proxy else []),
        *(f"{one.metric} {number(one.score)}" for one in scores if not one.error),
    ]
    cuts = [
        f"{cut.kept_characters:,} of the {cut.characters:,} characters"
        f" of document {cut.document + 1}"
        for cut in records.summaries[at].cuts
    ]
    return [
        *([" · ".join(figures)] if figures else []),
        *(
            f"{one.auditor}: it leaves out {'; '.join(one.missing)}."
            for one in audits
            if one.missing
        ),
        *([f"The model saw only {'; '.join(cuts)}."] if cuts else []),
    ]
