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
_NAME = r"[A-Z][\w.'\u2019-]*(?: [A-Z][\w.'\u2019-]*){0,4}"
_SUBJECT = re.compile(rf"({_NAME})(?<!['\u2019]s),? [a-z\d]")
_OTHER_PERSON = re.compile(
    rf"(?<!\bin)(?<!\bat)(?<!\bof)(?<!\bon)(?<!\bthe)(?<!\bfrom) {_NAME}"
    r"|\b(?:an?|the|his|her|their) (?:\S+ )?(?:man|woman|boy|girl|\w+ers?|\w+ors?|son|wife|husband"
    r"|friend|suspect|victim|child)\b"
)
_PRONOUN = re.compile(r"(?:He|She)\b")


@dataclass(frozen=True)
class Statement:
    text: str
    context: tuple[str, ...] = ()
    """Words of the sentence before, where this one refers back to it."""


def statements(sentences: Sequence[str]) -> Iterator[list[Statement]]:
    """For each sentence: none if it is mere talk, and several only if it is very long."""
    previous = ""
    for sentence in sentences:
        stems = {term.stem for term in terms(sentence) if term.kind in ("word", "name")}
        if stems and stems <= _TALK and (sentence.endswith(":") or len(sentence.split()) == 1):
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
    name = terms(subject[1])
    is_full_name = len(name) > 1 and name[0].kind != "function"
    return subject[1] + sentence[pronoun.end() :] if is_full_name else sentence
