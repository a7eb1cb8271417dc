"""A chat model that runs in this process through transformers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from pydantic import Field, PositiveInt

from proxygap.backends.checkpoints import ModelSettings, locate
from proxygap.backends.generation import Generation, Prompt
from proxygap.core.errors import InputError
from proxygap.core.hashing import signature

# Some chat templates print today's date, which would change the text from day to day.
TEMPLATE_DATE = "26 Jul 2024"


class TransformersGenerator(ModelSettings):
    max_new_tokens: PositiveInt = 1024
    repetition_penalty: float = Field(1.1, gt=0)
    context_tokens: PositiveInt | None = None
    """A limit on prompt and reply together, if it is to be below the model's own."""

    @property
    def signature(self) -> str:
        return signature("greedy", **{**self.model_dump(), "model": locate(self.model)})

    def spare_tokens(self, prompt: Prompt) -> int:
        return self._context - self.max_new_tokens - len(self._encode(prompt))

    def token_ends(self, text: str) -> list[int]:
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        return [end for _, end in encoded["offset_mapping"]]

    def generate(self, prompts: Sequence[Prompt], label: str) -> Iterator[tuple[int, Generation]]:
        from proxygap.backends.decoding import decode_greedily

        return decode_greedily(
            [self._encode(prompt) for prompt in prompts],
            checkpoint=locate(self.model),
            precision=self.precision,
            tokenizer=self._tokenizer,
            max_new_tokens=self.max_new_tokens,
            repetition_penalty=self.repetition_penalty,
            label=label,
        )

    @cached_property
    def _tokenizer(self) -> Any:
        from proxygap.backends.loading import load_tokenizer

        tokenizer = load_tokenizer(locate(self.model))
        if not tokenizer.chat_template:
            raise InputError(f"{self.model} has no chat template; choose an instruction model")
        return tokenizer

    @cached_property
    def _context(self) -> int:
        from proxygap.backends.loading import transformers

        config = transformers.AutoConfig.from_pretrained(locate(self.model).folder)
        own: int = config.get_text_config().max_position_embeddings
        return min(own, self.context_tokens or own)

    def _encode(self, prompt: Prompt) -> list[int]:
        ids: list[int] = self._tokenizer.apply_chat_template(
            [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": self._as_plain_text(prompt.user)},
            ],
            add_generation_prompt=True,
            return_dict=False,
            date_string=TEMPLATE_DATE,
        )
        return ids

    def _as_plain_text(self, text: str) -> str:
        """Break up the model's control tokens, so that a source cannot end the user's turn."""
        for token in self._tokenizer.added_tokens_decoder.values():
            if token.special:
                text = text.replace(token.content, f"{token.content[0]} {token.content[1:]}")
        return text
