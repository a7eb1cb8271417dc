"""Separate a summary from a model's talk about it, and recognise a degenerate reply."""

import re

from proxygap.refine.sentences import split_sentences

_EDITED = r"(?:revised|rewritten|rephrased|updated|corrected|edited|improved|new|final)"
_TEXT = r"(?:summary|version|draft|revision|rewrite)"
_OPENING = re.compile(
    rf"""^[\ \t*\#]*(?:
        (?:(?:sure|certainly|of\ course|okay)[,.!]\s+)?
        (?:here(?:['\u2019]s|\ is)|below\ is)\ [^\n:.]{{0,80}}?\b{_TEXT}\b[^\n:.]{{0,200}}(?::|\.?$)
      | (?:the\ )?(?:{_EDITED}\ )?summary\**(?::|[\ \t]*$)
      | (?:the\ )?{_EDITED}\ {_TEXT}(?:\ is)?\**(?::|[\ \t]*$)
    )\**""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_REMARK = re.compile(
    rf"""[*\#(\s]*(?:
        (?:(?:editor['\u2019]s\ )?notes?|explanation|word\ count
          | (?:key\ )?(?:changes|edits|revisions|corrections)\ made
          | (?:edits|revisions)|problems\ (?:found|fixed)(?:\ in\ the\ summary)?)\**:
      | I(?:['\u2019]ve|\ have)?(?:\ also)?
        \ (?:made|removed|revised|rewritten|rewrote|added|changed|corrected|fixed|addressed|kept
           |deleted|updated|reworded|rephrased|included|incorporated)\b
        .{{0,120}}?\b(?:{_TEXT}|sentences?|claims?|flags?|changes|problems?|sources?|mention)\b
      | (?:this|the)\ {_EDITED}\ summary\b
      | this\ summary\b
      | the\ original\ summary\ \w+:
      | (?:please\ )?let\ me\ know\b
      | I\ hope\ this\b
      | (?:rephrase|rewrite|{_EDITED}\ {_TEXT})\**:
      | \[insert\b
      | reply\ with\ the\ (?:new\ )?summary\b
      | (?:however,\ )?the\ sources?\ (?:contradicts?|do(?:es)?\ not\ support)\ this\ sentence\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_STUTTER = re.compile(r"(.{1,20}?)\1{19}", re.DOTALL)
PHRASE_WORDS = 6
MAX_REPEATED_SHARE = 0.3


def strip_chatter(reply: str) -> str:
    text = reply.strip()
    # A reply may list its edits first, and give the summary under a heading after them.
    if _REMARK.match(text) and (heading := _OPENING.search(text)):
        text = text[heading.start() :]
    while opening := _OPENING.match(text):
        text = text[opening.end() :].lstrip()
    kept, position = "", 0
    for sentence in split_sentences(text):
        if _REMARK.match(sentence.text):
            kept += text[position : sentence.start]
            # A remark on a line of its own after the summary heads a list of edits.
            if kept.strip() and kept.rstrip(" \t").endswith("\n"):
                return kept.strip().removesuffix("---").strip()
            kept, position = kept.rstrip(" "), sentence.end
    return (kept + text[position:]).strip()


def is_looping(text: str) -> bool:
    words = text.casefold().split()
    phrases = list(zip(*(words[offset:] for offset in range(PHRASE_WORDS)), strict=False))
    repeats = len(phrases) - len(set(phrases))
    return repeats > MAX_REPEATED_SHARE * len(phrases) or bool(_STUTTER.search(" ".join(words)))
