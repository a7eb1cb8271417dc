"""Plant one error in a true sentence. Each function gives None where it does not apply."""

import re
from collections.abc import Callable
from random import Random

from proxygap.refine.evidence.terms import FUNCTION_WORDS

_CALENDAR = (
    ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    ("January", "February", "April", "June", "July", "September", "October", "November"),
)
_DATE_WORDS = {*_CALENDAR[0], *_CALENDAR[1], "March", "May", "August", "December"}
_NUMBER = re.compile(r"(?<![\w.,:/-])\d{1,4}(?![\w:/-]|[.,]\d)")
_NAME = re.compile(r"(?<![\w'\u2019-])[A-Z][\w-]*+(?: [A-Z][\w-]*+)*+")
_AUXILIARY = re.compile(r" (?:is|are|was|were|will|would|can|could|(?:has|have|had)(?= been)) ")
_NEGATION = re.compile(r"\b(?:not|no|never|nor|without|if|whether)\b|n['\u2019]t|\?")
_IN_A_LIST = re.compile(r",? (?:and|or|with|vs\.?|versus) |, ")
_PLACE = re.compile(r"(?:\b(?:in|at|near|on|from|of|the)) \Z")
STRANGE_NAMES = ("Halvorsen", "Okonkwo", "Marchetti", "Tanaka", "Lindqvist", "Dubois")
ADDITIONS = (
    "and two neighbours later filed a lawsuit over it",
    "which led to a nationwide boycott the following spring",
    "and the mayor resigned because of it",
    "prompting an apology from the embassy",
)

Planter = Callable[[str, Random], str | None]


def other_number(sentence: str, rng: Random) -> str | None:
    if not (numbers := list(_NUMBER.finditer(sentence))):
        return None
    number = rng.choice(numbers)
    value = int(number[0])
    if 1900 < value < 2100:
        other = value - rng.randint(3, 9)
    else:
        # It may be a day of a month.
        other = (value + rng.randint(5, 20)) % 28 + 1 if value < 32 else 2 * value + 1
    return _replaced(sentence, number, str(other))


def other_date(sentence: str, rng: Random) -> str | None:
    for words in _CALENDAR:
        if found := re.search(rf"\b(?:{'|'.join(words)})\b", sentence):
            others = [word for word in words if word not in sentence]
            return _replaced(sentence, found, rng.choice(others)) if others else None
    return None


def other_name(sentence: str, rng: Random) -> str | None:
    names = _names(sentence)
    return _replaced(sentence, rng.choice(names), rng.choice(STRANGE_NAMES)) if names else None


def negated(sentence: str, rng: Random) -> str | None:
    verb = _AUXILIARY.search(sentence)
    if not verb or _NEGATION.search(sentence):
        return None
    return _replaced(sentence, verb, f"{verb[0]}not ")


def roles_swapped(sentence: str, rng: Random) -> str | None:
    """The first name and the last trade places, unless they are members of one list."""
    names = [one for one in _names(sentence) if not _PLACE.search(sentence[: one.start()])]
    if len(names) < 2:
        return None
    first, last = names[0], names[-1]
    between = sentence[first.end() : last.start()]
    are_the_same = {*first[0].split()} & {*last[0].split()}
    if are_the_same or len(between.split()) < 2 or _IN_A_LIST.match(between):
        return None
    return f"{sentence[: first.start()]}{last[0]}{between}{first[0]}{sentence[last.end() :]}"


def claim_added(sentence: str, rng: Random) -> str | None:
    return f"{sentence[:-1]}, {rng.choice(ADDITIONS)}." if sentence.endswith(".") else None


PLANTERS: dict[str, Planter] = {
    "number": other_number,
    "date": other_date,
    "name": other_name,
    "negation": negated,
    "roles": roles_swapped,
    "addition": claim_added,
}


def _names(sentence: str) -> list[re.Match[str]]:
    """A lone first word has its capital anyway."""
    return [
        name
        for name in _NAME.finditer(sentence)
        if _DATE_WORDS.isdisjoint(words := name[0].split())
        and all(word.isalpha() and word.istitle() for word in words)
        and not re.match(r"\.? ?\d", sentence[name.end() :])
        and words[0].lower() not in FUNCTION_WORDS
        and (words[1:] or sentence[: name.start()].rstrip()[-1:].isalnum())
    ]


def _replaced(sentence: str, found: re.Match[str], text: str) -> str:
    return sentence[: found.start()] + text + sentence[found.end() :]
