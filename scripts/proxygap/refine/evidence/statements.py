"""What a summary's sentence asserts, put so that it can be checked alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proxygap.refine.evidence.search import REFERS_BACK, in_parts
from proxygap.refine.evidence.terms import content_stems, terms

MAX_STATEMENT_WORDS = 90
# A sentence of these and numbers alone, as "Here is a summary in 50 words:", asserts nothing.
_TALK = frozenset(
    content_stems(
        "sure certainly okay course summary summarize summarise article news text passage word"
        " less fewer request concise brief given provided following below main key point"
    )
)
_TALK_ITSELF = frozenset(content_stems("summary summarize summarise"))
_SUBJECT = re.compile(r"([A-Z][a-z]+(?: [A-Z][a-z]+){1,2}) (?:[a-z]+ed|is|was|has|had|will)\b")
# A name or a noun that no preposition leads up to may be a second person.
_OTHER_PERSON = re.compile(
    r"(?<!\bin)(?<!\bat)(?<!\bon)(?<!\bfrom) (?:[A-Z]|(?:an?|the|his|her|its|their|one|some)\b)"
)
_LIST_MARKER = re.compile(r"\d{1,2}[.)]\s+(?=\S)")
_PRONOUN = re.compile(r"(?:He|She)\b")


@dataclass(frozen=True)
class Statement:
    text: str
    context: tuple[str, ...] = ()
    """Words of the sentence before, where this one refers back to it."""


def statements(sentences: Sequence[str]) -> Iterator[list[Statement]]:
    """For each sentence: none if it is mere talk, and several only if it is very long."""
    previous = ""
    for written in sentences:
        marker = _LIST_MARKER.match(written)
        sentence = written[marker.end() :] if marker else written
        stems = {term.stem for term in terms(sentence) if term.kind in ("word", "name")}
        if stems and stems <= _TALK and (stems & _TALK_ITSELF or len(sentence.split()) == 1):
            yield []
            continue
        context = tuple(content_stems(previous)) if REFERS_BACK.match(sentence) else ()
        previous = _with_its_subject(sentence, previous)
        parts = in_parts(previous, MAX_STATEMENT_WORDS)
        yield [Statement(previous[start:end], context) for start, end in parts]


def _with_its_subject(sentence: str, previous: str) -> str:
    """Only where the sentence before starts with a full name and mentions nobody else."""
    pronoun, subject = _PRONOUN.match(sentence), _SUBJECT.match(previous)
    if not pronoun or not subject or _OTHER_PERSON.search(previous, subject.end(1)):
        return sentence
    is_a_name = terms(subject[1])[0].kind != "function"
    return subject[1] + sentence[pronoun.end() :] if is_a_name else sentence
