"""Guess a model's next tokens from where its last few stood before. A revision mostly copies."""

from collections.abc import Iterable

KEY_TOKENS = 2
LONGEST_GUESS = 12


class Lookup:
    def __init__(self, tokens: Iterable[int]) -> None:
        self.tokens: list[int] = []
        self._follows: dict[tuple[int, ...], list[int]] = {}
        for token in tokens:
            self.append(token)

    def append(self, token: int) -> None:
        self._follows.setdefault(tuple(self.tokens[-KEY_TOKENS:]), []).append(len(self.tokens))
        self.tokens.append(token)

    def guess(self) -> list[int]:
        """A wrong guess costs time, so a guess is no longer than the match that it follows."""
        places = self._follows.get(tuple(self.tokens[-KEY_TOKENS:]), [])[-LONGEST_GUESS:]
        matched, place = max(((self._match(at), at) for at in places), default=(0, 0))
        return self.tokens[place : place + matched - 1] if matched else []

    def _match(self, place: int) -> int:
        reach = min(place, LONGEST_GUESS + 1)
        differing = (n for n in range(reach) if self.tokens[place - 1 - n] != self.tokens[-1 - n])
        return next(differing, reach)
