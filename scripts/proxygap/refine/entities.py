"""The entities that matter in news, and where a text mentions them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from proxygap.backends.cache import Cache
from proxygap.backends.ner import RecogniserSettings, find_entities

LABELS = frozenset({"PERSON", "ORG", "GPE", "LOC", "DATE", "MONEY", "PERCENT"})
MIN_CHARACTERS = 3
_ARTICLE_OR_POSSESSIVE = re.compile(r"^the\s+|\s*['\u2019]s?$", re.IGNORECASE)


class Mention(NamedTuple):
    name: str
    start: int


def mentions(
    texts: Sequence[str], *, settings: RecogniserSettings, cache: Cache, label: str
) -> list[list[Mention]]:
    found = find_entities(texts, settings=settings, cache=cache, label=label)
    return [
        [
            Mention(name, entity.start)
            for entity in entities.found
            if entity.label in LABELS
            and len(name := " ".join(text[entity.start : entity.end].split())) >= MIN_CHARACTERS
        ]
        for text, entities in zip(texts, found, strict=True)
    ]


def find_name(name: str, text: str) -> tuple[int, int] | None:
    """Whole words, whatever their case, spacing, kind of apostrophe, article or possessive."""
    words = (_ARTICLE_OR_POSSESSIVE.sub("", name) or name).split()
    pattern = re.sub("['\u2019]", "['\u2019]", r"\s+".join(map(re.escape, words)))
    match = re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)
    return match.span() if match else None
