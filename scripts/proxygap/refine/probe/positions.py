"""Move a fact through a source of fixed length, and see where the checker still finds it."""

import re
from collections.abc import Sequence
from statistics import fmean

from proxygap.refine.probe.asking import Asker, is_mostly_higher
from proxygap.refine.probe.facts import Fact
from proxygap.refine.probe.results import Case, Point, Window

POSITIONS = (0, 100, 250, 500, 1000, 2000, 4000, 8000, 16_000)
SHORTEST_SOURCE_WORDS = 2000
FINEST_STEP_WORDS = 35
NOTICED_SHARE = 0.1
_TOKEN = re.compile(r"[^\W\d]+|\d{1,4}|\S")


def source_words(longest: int) -> int:
    """As long as the user's longest source, since a window past that does no harm."""
    return max(SHORTEST_SOURCE_WORDS, min(longest, POSITIONS[-1]))


def sweep(
    asker: Asker, facts: Sequence[Fact], words: int, without: Sequence[Case], gap: float
) -> tuple[list[Point], Window | None]:
    """`without` has each fact's score with no evidence, and `gap` is what evidence usually adds."""
    cases: dict[int, list[Case]] = {}
    tokens: dict[int, int] = {}

    def place_at(position: int) -> None:
        built = [fact.source(words=words, at=position) for fact in facts]
        cases[position] = asker.ask(
            [
                (source, Case(kind="position", summary=one.text, fact=one.text, position=position))
                for one, (source, _) in zip(facts, built, strict=True)
            ]
        )
        read = (f"{lead} {fact.text}" for fact, (_, lead) in zip(facts, built, strict=True))
        tokens[position] = round(fmean(len(_TOKEN.findall(text)) for text in read))

    def noticed(position: int) -> list[bool]:
        """Finer than a pass, which a harsh checker denies even to what it has read."""
        return [
            one.score is not None
            and other.score is not None
            and (one.score - other.score > NOTICED_SHARE * gap or asker.passes(one))
            for one, other in zip(cases[position], without, strict=True)
        ]

    for position in [*(one for one in POSITIONS if one < 0.8 * words), words]:
        place_at(position)
    best = noticed(max(cases, key=lambda position: sum(noticed(position))))

    def is_blind(position: int) -> bool:
        return is_mostly_higher(best, noticed(position))

    def finds_half(position: int) -> bool:
        return 2 * sum(noticed(position)) > sum(best)

    window = None
    if is_blind(words) and not finds_half(words):
        low = max(filter(finds_half, cases))
        high = min(one for one in cases if one > low)
        while high - low > FINEST_STEP_WORDS:
            place_at(middle := (low + high) // 2)
            low, high = (middle, high) if finds_half(middle) else (low, middle)
        window = Window(words=(low + high) // 2, tokens=(tokens[low] + tokens[high]) // 2)
    points = [
        Point(words=at, tokens=tokens[at], found=asker.pass_rate(cases[at]), is_blind=is_blind(at))
        for at in sorted(cases)
    ]
    return points, window
