"""Greedy decoding of tokenised prompts, in the way that suits the model and the device."""

from collections.abc import Iterator, Sequence
from typing import Any

from proxygap.backends import row_attention
from proxygap.backends.batch_decoding import BatchDecoder
from proxygap.backends.checkpoints import Checkpoint
from proxygap.backends.generation import Generation
from proxygap.backends.loading import DEVICE, load_model
from proxygap.backends.prefixes import Prefixes
from proxygap.backends.row_decoding import RowDecoder
from proxygap.core.progress import Progress


def decode_greedily(
    prompts: Sequence[list[int]],
    *,
    checkpoint: Checkpoint,
    precision: str,
    tokenizer: Any,
    max_new_tokens: int,
    repetition_penalty: float,
    label: str,
) -> Iterator[tuple[int, Generation]]:
    model = load_model("AutoModelForCausalLM", checkpoint, precision)
    declared = model.generation_config.eos_token_id
    stops = {tokenizer.eos_token_id, *(declared if isinstance(declared, list) else [declared])}
    settings = (stops - {None}, max_new_tokens, repetition_penalty)
    decoder = (
        RowDecoder(model, Prefixes(str(checkpoint), precision), *settings)
        if DEVICE.type == "cpu" and row_attention.suits(model)
        else BatchDecoder(model, *settings)
    )
    progress = Progress(label, len(prompts), "texts")
    for index, reply in decoder.decode(prompts, progress):
        length = next((at for at, token in enumerate(reply) if token in stops), len(reply))
        text = tokenizer.decode(reply[:length], skip_special_tokens=True)
        yield index, Generation(text=text, finished=length < len(reply))
        progress.advance()
