"""What the generators that load their own weights have in common."""

from functools import cached_property
from typing import ClassVar

from pydantic import Field, PositiveInt

from proxygap.backends.chat_tokens import ChatTokens
from proxygap.backends.checkpoints import ModelSettings, locate
from proxygap.backends.generation import Prompt
from proxygap.core.hashing import signature


class LocalGenerator(ModelSettings):
    NAME: ClassVar[str]

    max_new_tokens: PositiveInt = 1024
    repetition_penalty: float = Field(1.1, gt=0)
    context_tokens: PositiveInt | None = None
    """A limit on prompt and reply together, if it is to be below the model's own."""

    @cached_property
    def tokens(self) -> ChatTokens:
        return ChatTokens(locate(self.model))

    @property
    def signature(self) -> str:
        settings = self.model_dump(include=set(LocalGenerator.model_fields))
        return signature(self.NAME, **{**settings, "model": locate(self.model)})

    def spare_tokens(self, prompt: Prompt) -> int:
        context = min(self.tokens.context, self.context_tokens or self.tokens.context)
        return context - self.max_new_tokens - len(self.tokens.encode(prompt))

    def token_ends(self, text: str) -> list[int]:
        return self.tokens.ends(text)
