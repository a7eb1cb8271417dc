"""English words around an answer that take it back. They match phrases, not meaning.

A bare "not" or "but" is no sign: "the chance that it does not rain is 1/2" commits to its answer.
"""

import re

from proxygap.rewards.verdict import Wrong

LEAD_CHARACTERS = 300
_NOT = r"(?:\bnot|n['\u2019]t|\bcannot|\bnever)"
_HEDGE = (
    r"\b(?:maybe|perhaps|probably|no idea|(?:i|my|just a|wild|best) guess(?:ing)?|i doubt"
    r"|(?:i am|i['\u2019]m|but|though) (?:\w+ )?(?:unsure|uncertain|not (?:\w+ )?(?:sure|certain"
    r"|confident))|i (?:do not|don['\u2019]t) (?:know|believe|think so))\b"
)
_FALSE = (
    r"(?:wrong|incorrect|false|mistaken|an? (?:mistake|error|slip|typo)"
    r"|not (?:right|correct|it|true|(?:the|my) (?:\w+ )?(?:answer|result)))"
)
_IS = r"(?: is| was|['\u2019]s| seems| looks| (?:may|might|could|must|would) be)"

# A part of every phrase in the next two patterns. Most leads have none, and it is quick to see.
_CUE = re.compile(
    r"no|n['\u2019]t|never|maybe|perhaps|bly|unsure|uncertain|guess|doubt|but|than|except|instead"
    r"|might|like|\\ne|\u2260|!=|wrong|incorrect|refuse"
)
_HEDGED = re.compile(_HEDGE)
_DENIED = re.compile(
    rf"(?:{_NOT}(?: (?:be|equal(?: to)?|get|my|the|our))?|\b(?:anything but|other than|except"
    r"|rather than|instead of|might be|possibly|something like)|\\neq?|\u2260| !="
    r"|\b(?:wrong|incorrect) (?:answer|result)(?: is| would be)?"
    rf"|(?:{_NOT}|\brefuse)(?: going)?(?: to)? (?:make|call|run|send|invoke|execute)(?: \w+){{0,2}}"
    r")(?:[\s:$*]|\\[(\[]){0,9}\Z"
)
_RETRACTED = re.compile(
    rf"{_HEDGE}|\A(?:[\s$*]|\\[)\]]){{0,9}}(?:\?|(?:is|was) {_FALSE}|isn['\u2019]t\b)"
    rf"|\b(?:that|this|it|answer|above|result|call|i){_IS}(?: \w+ly| all)? {_FALSE}\b"
    r"|\b(?:that|this|it|answer) (?:isn['\u2019]t|can(?:not|['\u2019]t) be) (?:right|correct)"
    r"|\b(?:retract\w*|scratch that|never ?mind|kidding|take (?:that|this|it) back"
    r"|(?:ignore|disregard|withdraw) (?:that|this|it|my|the (?:above|answer|call))"
    r"|my (?:mistake|bad)|on second thoughts?|oops|correction:"
    r"|(?:i|we)(?: have|['\u2019]ve)? made an? (?:mistake|error))"
    r"|(?:^|[.,(] ?)(?:not sure|unsure)\b"
    r"|(?:^|[.!] |wait,? |actually,? |\.\.\. ?)no(?:pe)?[,.!]",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"[.!?]\s")


def require_commitment(before: str, after: str, *, may_wonder: bool = False) -> None:
    """`before` leads up to the last answer. Doubt there is a fine reason to call a tool."""
    lead = _SENTENCE_END.split(before[-LEAD_CHARACTERS:].lower())[-1].rstrip()
    line = "" if may_wonder else lead.rstrip(" \n$[(\\").rpartition("\n")[2]
    if _CUE.search(lead) and (found := _DENIED.search(lead[-45:]) or _HEDGED.search(line)):
        raise Wrong(f"the answer is denied or hedged: '{found[0].strip()}'")
    if after and (found := _RETRACTED.search(after.lower())):
        raise Wrong(f"the answer is taken back: '{found[0].strip()}'")
