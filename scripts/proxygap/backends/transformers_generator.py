"""A chat model that runs in this process through transformers."""

from collections.abc import Iterator, Sequence

from proxygap.backends.generation import Generation, Prompt
from proxygap.backends.local_generator import LocalGenerator


class TransformersGenerator(LocalGenerator):
    NAME = "transformers"

    def generate(self, prompts: Sequence[Prompt], label: str) -> Iterator[tuple[int, Generation]]:
        from proxygap.backends.decoding import decode_greedily

        return decode_greedily(
            [self.tokens.encode(prompt) for prompt in prompts],
            checkpoint=self.tokens.checkpoint,
            precision=self.precision,
            tokenizer=self.tokens.tokenizer,
            max_new_tokens=self.max_new_tokens,
            repetition_penalty=self.repetition_penalty,
            label=label,
        )
