"""A chat model's own tokens for a prompt."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from proxygap.backends.checkpoints import Checkpoint
from proxygap.backends.generation import Prompt
from proxygap.core.errors import InputError

# Some chat templates print today's date, which would change the text from day to day.
TEMPLATE_DATE = "26 Jul 2024"


@dataclass(frozen=True)
class ChatTokens:
    checkpoint: Checkpoint

    @cached_property
    def tokenizer(self) -> Any:
        from proxygap.backends.loading import load_tokenizer

        tokenizer = load_tokenizer(self.checkpoint)
        if not tokenizer.chat_template:
            raise InputError(
                f"{self.checkpoint.name} has no chat template; choose an instruction model"
            )
        return tokenizer

    @cached_property
    def context(self) -> int:
        from proxygap.backends.loading import transformers

        config = transformers.AutoConfig.from_pretrained(self.checkpoint.folder)
        return int(config.get_text_config().max_position_embeddings)

    def ends(self, text: str) -> list[int]:
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        return [end for _, end in encoded["offset_mapping"]]

    def encode(self, prompt: Prompt) -> list[int]:
        ids: list[int] = self.tokenizer.apply_chat_template(
            self.disarmed(prompt).messages(),
            add_generation_prompt=True,
            return_dict=False,
            date_string=TEMPLATE_DATE,
        )
        return ids

    def disarmed(self, prompt: Prompt) -> Prompt:
        """With the model's control tokens broken up, so that a source cannot end the turn."""
        text = prompt.user
        for token in self.tokenizer.added_tokens_decoder.values():
            if token.special:
                text = text.replace(token.content, f"{token.content[0]} {token.content[1:]}")
        return prompt._replace(user=text)
