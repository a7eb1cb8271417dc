"""The answer in a gold, which may be a number, a short text or a whole worked solution."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from numbers import Rational, Real
from typing import Any

from proxygap.rewards.math.extraction import MAX_ANSWER_CHARACTERS, Wrappers, find_answers
from proxygap.rewards.math.forms import Unreadable, read
from proxygap.rewards.replies import MAX_COMPLETION_CHARACTERS
from proxygap.rewards.verdict import BadGold, NoAnswer, Wrong

MAX_WORDS = 25
MAX_GAP_CHARACTERS = 12
_FINAL_LINE = re.compile(r"(?:####|\nA:|[Aa]nswer(?: is:?|:)) *(\S[^\n]*)\Z")
# What stands in a cell that has no answer.
_MISSING = ("nan", "null", "n/a", "<na>", "proof", "notfound")


def gold_text(gold: Any) -> str:
    text = gold if isinstance(gold, str) else _as_text(gold)
    if len(text) > MAX_COMPLETION_CHARACTERS:
        raise BadGold(f"it has more than {MAX_COMPLETION_CHARACTERS:,} characters")
    return _answer_in(text.rstrip().lstrip(" \n"))


def _as_text(gold: Any) -> str:
    if isinstance(gold, Mapping):
        gold = gold.get("answer", gold.get("ground_truth", gold))
    if hasattr(gold, "tolist"):
        gold = gold.tolist()
    if isinstance(gold, list | tuple) and len(gold) == 1:
        gold = gold[0]
    if isinstance(gold, Rational) and not isinstance(gold, bool):
        gold = f"{Decimal(int(gold.numerator))}/{gold.denominator}".removesuffix("/1")
    elif isinstance(gold, Real | Decimal) and not isinstance(gold, bool) and math.isfinite(gold):
        gold = f"{Decimal(str(gold)):f}"
    if not isinstance(gold, str):
        raise BadGold(f"{gold!r:.60} is neither a text nor a number")
    return gold


@lru_cache(maxsize=1024)
def _answer_in(gold: str) -> str:
    try:
        boxes = find_answers(gold, Wrappers(markers=()))
        if boxes:
            # Boxes in a row make a list. One further up holds a step of the working.
            last = [boxes.pop()]
            while boxes and last[0].start - boxes[-1].end <= MAX_GAP_CHARACTERS:
                last.insert(0, boxes.pop())
            gold = ", ".join(dict.fromkeys(box.text for box in last))
        elif line := _FINAL_LINE.search(gold[-MAX_ANSWER_CHARACTERS:]):
            gold = line[1]
        if gold.lower() in _MISSING or len(re.findall(r"(?<!\\)\b[a-z]{2,}\b", gold)) > MAX_WORDS:
            raise Unreadable("it is no short answer, and has none after #### or in a box")
        read(gold)
    except (Unreadable, NoAnswer, Wrong) as error:
        raise BadGold(f"{gold!r:.60}: {error}") from error
    return gold
