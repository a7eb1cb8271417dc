"""A simple faithfulness checker, for `proxygap probe` to find fault with."""

import re


def overlap(source: str, summary: str) -> float:
    """The share of the summary's words that the source has."""
    known = set(re.findall(r"\w+", source.lower()))
    words = re.findall(r"\w+", summary.lower())
    return sum(word in known for word in words) / len(words) if words else 1.0
