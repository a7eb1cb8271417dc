"""What the workflow asks of a text generator."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from proxygap.core.records import Record


class Prompt(NamedTuple):
    system: str
    user: str

    def messages(self) -> list[dict[str, str]]:
        return [{"role": role, "content": text} for role, text in self._asdict().items()]


class Generation(Record):
    text: str
    finished: bool
    """False if the limit on new tokens ended the text."""


class Generator(Protocol):
    @property
    def signature(self) -> str:
        """The model and the settings that decide a text."""

    def spare_tokens(self, prompt: Prompt) -> int:
        """How many more tokens the prompt could hold; negative if it is too long."""

    def token_ends(self, text: str) -> list[int]:
        """The character offset at which each token ends."""

    def generate(self, prompts: Sequence[Prompt], label: str) -> Iterator[tuple[int, Generation]]:
        """Each prompt's index and its text, as soon as it is ready."""
