"""Find every final answer that a reply gives."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from proxygap.rewards.math.quantities import QUALIFIERS
from proxygap.rewards.stances import require_commitment
from proxygap.rewards.verdict import NoAnswer, Wrong

MAX_ANSWER_CHARACTERS = 2000
MAX_ANSWERS = 200

Answers = list[str]

_BOX = re.compile(r"\\(?:boxed|fbox)(?: {0,9}\{| ([^\s${}\\]{1,50}))")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TAGGED = re.compile(r"<(answer|final_answer|solution)>([^<]*(?:<(?!/?\1>)[^<]*)*+)</\1>", re.I)
_FIRM = re.compile(
    r"####(?!#)|(?:^[*# ]{0,9}|final )answer\*{0,2}:|final answer is\b:?",
    re.IGNORECASE | re.MULTILINE,
)
# These also occur in the working, so they count only where nothing firmer does.
_LOOSE = re.compile(r"^A:|\b(?i:answer(?: is\b:?|\*{0,2}:))", re.MULTILINE)
# Alone, these two start with fixed text, which a pattern finds ten times as fast.
_HASHES = re.compile(r"####(?!#)")
_GSM8K = re.compile(r"A:(?<![^\n]A:)")
_REST_OF_LINE = re.compile(r"[\s*]{0,50}+(?:\$\$\s*|\\\[\s*)?([^\n]*?)(?:(?<!\.[a-z])\.\s|\n|\Z)")
_HEADING = re.compile(r"\(?[a-z]\)|[*_]*[^\W\d_]{3}|[-=*_]*\Z")
_END_OF_BOLD = re.compile(r"\*\*(?= [a-zA-Z]{2})")
_NUMBERED = re.compile(r"\d+[.)] +\D")
_SENTENCE = re.compile(
    r"[A-Z][a-z']*(?: [a-zA-Z']+)+ \**\\?\$?(-?\d[\d,]*(?:\.\d+)?)[$*%]*(?: [a-zA-Z']+)*\.?"
)
_NUMBER = r"\$?-?\d++(?:,\d{3})*+(?:[./]\d++)?+"
_END = r"[*$)]*(?:[.,;!?](?:\s|\Z)|\n|\Z)"
_FORMULA = r"(?:\$|\\\()(?= ?(?:[a-z] ?= ?)?-?(?:\d|\\d?frac|\\sqrt|\\pi))[^$\n]{1,200}?(?:\$|\\\))"
# A whole formula that starts as a number does, or a number that no sum goes on from.
_VALUE = rf"[ *:]{{0,4}}(?:[a-z] ?= ?)?({_FORMULA}|{_NUMBER}(?= [a-zA-Z]{{2}}|{_END}))"
_LEADING_VALUE = re.compile(_VALUE)
_RIVAL_BEFORE = re.compile(
    rf"(?:\A|[\n:=]|\b(?:is|be|either)){_VALUE}(?:[\s$,]|\\\)){{0,4}}or(?:[\s$]|\\[(\[]){{0,9}}\Z"
)
_RIVAL_AFTER = re.compile(
    r"(?:(?:\A(?:[\s$*,.(]|\\[)\]]){0,9}|[.\n] ?)or(?: else| possibly| rather)?"
    rf"|(?:\A(?:[$*]|\\\)){{0,4}}(?:,| and)|\n(?= *{_NUMBER} *(?:\n|\Z))"
    rf"|\b(?:actually|alternatively|instead|but|wait|i get),?)(?=[ $]{{0,2}}{_NUMBER}{_END})"
    r"|\b(?:answer|candidate|possibility|option|(?:true|correct|final|real|actual|so the) result"
    r"|(?:actually|instead|but|wait),? it)(?: is|'s| (?:should|could|might|must) be)"
    rf"(?: actually| really| also)?|\bit (?:could|might) also be){_VALUE}",
    re.IGNORECASE,
)


class Wrappers(NamedTuple):
    boxed: bool = True
    markers: tuple[str, ...] | None = None


class Found(NamedTuple):
    start: int
    end: int
    text: str
    line: str = ""
    """After a marker, the rest of its line."""


def answers_in(reply: str, wrappers: Wrappers, last_only: bool) -> Answers:
    """Each distinct one, the last one last. A value that is offered beside them is one too."""
    found = find_answers(reply, wrappers)
    if not found or not found[-1].text:
        raise NoAnswer("the final answer is empty" if found else "no final answer is marked")
    before, after = reply[: found[-1].start], reply[found[-1].end :].rstrip()
    require_commitment(before, after)
    rivals = [one[1] for one in islice(_RIVAL_AFTER.finditer(after), MAX_ANSWERS)] if after else []
    if "or" in before[-12:]:
        rivals += _RIVAL_BEFORE.findall(before[-100:])
    texts = [*rivals, *(one.text for one in found[-last_only:] if one.text)]
    return list(dict.fromkeys(reversed(texts)))[::-1]


def find_answers(reply: str, wrappers: Wrappers) -> list[Found]:
    found = list(islice(_boxes(reply), MAX_ANSWERS + 1)) if wrappers.boxed else []
    if wrappers.markers is not None:
        found += _marked(reply, _any_of(wrappers.markers)) if wrappers.markers else []
    else:
        found += _tagged(reply) if "</" in reply else []
        says_answer = "answer" in reply.lower()
        firm = _marked(reply, _FIRM if says_answer else _HASHES)
        # Markdown's headings start with #### too.
        plain = [one for one in firm if not _is_heading(one, reply)]
        if found:
            # Beside a box, a marker mostly leads up to it. Only a value there is a rival.
            values = ((one, _LEADING_VALUE.match(one.line)) for one in plain)
            plain = [one._replace(text=value[1]) for one, value in values if value]
        found = [*found, *plain] or _marked(reply, _LOOSE if says_answer else _GSM8K) or firm[-1:]
    if len(found) > MAX_ANSWERS:
        raise Wrong(f"there are more than {MAX_ANSWERS} answers")
    return sorted(found)


def _is_heading(found: Found, reply: str) -> bool:
    is_numbered = reply.startswith("#", found.start) and _NUMBERED.match(found.line)
    return bool(is_numbered or _HEADING.match(found.line))


def _boxes(reply: str) -> Iterator[Found]:
    position = 0
    while box := _BOX.search(reply, position):
        position = box.end() if box[1] else _closing_brace(reply, box.end())
        text = box[1] or reply[box.end() : position - 1]
        yield Found(box.start(), position, text.strip(" \n"))


def _closing_brace(reply: str, start: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(reply, start, start + MAX_ANSWER_CHARACTERS + 1):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return brace.end()
    raise NoAnswer(f"a box does not close within {MAX_ANSWER_CHARACTERS:,} characters")


def _tagged(reply: str) -> list[Found]:
    return [
        Found(tag.start(), tag.end(), _stated(tag[2]))
        for tag in islice(_TAGGED.finditer(reply), MAX_ANSWERS + 1)
        if not _BOX.search(tag[2]) and not _FIRM.search(tag[2])
    ]


def _marked(reply: str, marker: re.Pattern[str]) -> list[Found]:
    """A marker that leads up to a box or to another marker gives no answer of its own."""
    found = []
    for count, mark in enumerate(marker.finditer(reply)):
        if count > 10 * MAX_ANSWERS:
            raise Wrong(f"there are more than {MAX_ANSWERS} answers")
        rest = _REST_OF_LINE.match(reply, mark.end(), mark.end() + 2 * MAX_ANSWER_CHARACTERS)
        assert rest
        if not _BOX.search(rest[1]) and not marker.search(rest[1]):
            text = rest[1].partition("</")[0]
            line = reply[rest.start(1) : rest.end(1) + 20].partition("\n")[0].strip()
            found.append(Found(mark.start(), rest.start(1) + len(text), _stated(text), line))
    return found


def _stated(text: str) -> str:
    """From "She makes $42 a day", the one number."""
    text = _END_OF_BOLD.sub("", text.strip())
    sentence = _SENTENCE.fullmatch(text) if text[:1].isupper() else None
    words = set(text.lower().rstrip(".").split()) - {"is", "was"} if sentence else set()
    is_plain = sentence and words.isdisjoint(QUALIFIERS) and "n't" not in text
    return sentence[1] if sentence and is_plain else text


@lru_cache
def _any_of(markers: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(markers, key=len, reverse=True))))
