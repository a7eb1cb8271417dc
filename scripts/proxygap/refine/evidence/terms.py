"""Words as retrieval compares them: without case, accents or endings, and numbers in digits."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

import snowballstemmer

Kind = Literal["function", "word", "name", "number"]

_TOKEN = re.compile(
    r"\d{1,40}(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th|s)?"
    r"|(?:[A-Z]\.){2,}|[^\W\d_]{1,80}"
)
FUNCTION_WORDS = frozenset(
    """a about above additionally after again against all also although am among an and another
    any are around as at be because been before being between both but by can could d despite did
    do does doing down during each either for from further furthermore had has have having he her
    here hers herself him himself his how however i if in including into is it its itself just ll
    m may me meanwhile might more moreover most much must my of off on once one onto or other our
    out over own re s said same say says shall she should since so some such t than that the their
    them themselves then there these they this those though through to too under until up upon us
    ve very was we were what when where whether which while who whom whose why will with within
    would yet you your""".split()  # noqa: SIM905
)
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBER_WORDS = {
    **{word: str(value) for value, word in enumerate(_UNITS.split())},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), 2)},
    **{word: str(value) for value, word in enumerate(_ORDINALS.split(), 1)},
}
_SHORT_MONTHS = {
    "jan": "january",
    "feb": "february",
    "mar": "march",
    "apr": "april",
    "jun": "june",
    "jul": "july",
    "aug": "august",
    "sep": "september",
    "sept": "september",
    "oct": "october",
    "nov": "november",
    "dec": "december",
}


_COMPOUND = re.compile(
    rf"\b({'|'.join(_TENS.split())})-({'|'.join(_UNITS.split()[1:10])})\b", re.IGNORECASE | re.ASCII
)
_ISO_DATE = re.compile(r"\b([12]\d{3})-(0[1-9]|1[0-2])-(\d\d)(?!\d)")
_MONTHS = "January February March April May June July August September October November December"


class Term(NamedTuple):
    stem: str
    kind: Kind
    text: str


def terms(text: str) -> list[Term]:
    plain = _COMPOUND.sub(_in_digits, unicodedata.normalize("NFKC", text))
    words = _TOKEN.findall(_ISO_DATE.sub(_in_words, plain))
    return [_term(word, position == 0) for position, word in enumerate(words)]


def content_stems(text: str) -> list[str]:
    """Not a set, whose order would change the sums of floats from one process to the next."""
    return list(dict.fromkeys(term.stem for term in terms(text) if term.kind != "function"))


def _in_digits(found: re.Match[str]) -> str:
    return str(sum(int(NUMBER_WORDS[part.casefold()]) for part in found.groups()))


def _in_words(found: re.Match[str]) -> str:
    return f"{found[3]} {_MONTHS.split()[int(found[2]) - 1]} {found[1]} "


@lru_cache(maxsize=100_000)
def _term(word: str, opens_the_text: bool) -> Term:
    if word[0].isdecimal():
        digits = word.rstrip("stndrh").replace(",", "")
        return Term(f"{Decimal(digits).normalize():f}", "number", word)
    letters = unicodedata.normalize("NFKD", word.casefold().replace(".", ""))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    is_name = word[0].isupper() and not opens_the_text
    if plain in FUNCTION_WORDS and not (is_name and word in ("May", "US", "U.S.", "WHO")):
        return Term(NUMBER_WORDS.get(plain, plain), "function", word)
    if plain in NUMBER_WORDS:
        return Term(NUMBER_WORDS[plain], "number", word)
    # A stemmer holds state, so threads cannot share one.
    stem = snowballstemmer.stemmer("english").stemWord(_SHORT_MONTHS.get(plain, plain))
    return Term(stem, "name" if is_name else "word", word)
