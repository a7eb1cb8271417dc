"""Pair two lists off in any order."""

from collections.abc import Callable, Sequence
from functools import cache


def pair_off[A, B](left: Sequence[A], right: Sequence[B], fit: Callable[[A, B], bool]) -> bool:
    """Taking the first that fits would fail when one item fits two, so pairs can be undone."""
    if len(left) != len(right):
        return False
    if all(map(fit, left, right, strict=True)):
        return True
    fits = cache(lambda one, other: fit(left[one], right[other]))
    partner: dict[int, int] = {}

    def place(one: int, tried: set[int]) -> bool:
        for other in sorted(range(len(right)), key=partner.__contains__):
            if other not in tried and fits(one, other):
                tried.add(other)
                if other not in partner or place(partner[other], tried):
                    partner[other] = one
                    return True
        return False

    return all(place(one, set()) for one in range(len(left)))
