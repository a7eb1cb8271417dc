"""Greedy decoding of tokenised prompts, in batches."""

from collections.abc import Iterator, Sequence
from typing import Any

from proxygap.backends.batching import batches_by_length
from proxygap.backends.checkpoints import Checkpoint
from proxygap.backends.generation import Generation
from proxygap.backends.loading import DEVICE, load_model, torch, transformers
from proxygap.core.progress import Progress

BATCH_TOKENS = {"cpu": 10240, "cuda": 32768}


class TokenTicker:
    """A transformers streamer that shows progress, since one batch can take minutes."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._steps = 0

    def put(self, _tokens: torch.Tensor) -> None:
        self._progress.tick(f" done, the batch is at token {self._steps}")
        self._steps += 1

    def end(self) -> None:
        self._steps = 0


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
    stop_ids = sorted(stops - {None})
    # A new config, since the checkpoint's own may sample or carry penalties of its own.
    model.generation_config = transformers.GenerationConfig(  # type: ignore[no-untyped-call]
        do_sample=False,
        max_new_tokens=max_new_tokens,
        repetition_penalty=repetition_penalty,
        eos_token_id=stop_ids,
        pad_token_id=stop_ids[0],
        # The default cache copies itself for each new token.
        cache_implementation="static",
        disable_compile=True,
    )
    progress = Progress(label, len(prompts), "texts")
    lengths = [len(prompt) + max_new_tokens for prompt in prompts]
    for batch in batches_by_length(lengths, BATCH_TOKENS[DEVICE.type]):
        ids, mask = _pad_left([prompts[index] for index in batch])
        outputs = model.generate(input_ids=ids, attention_mask=mask, streamer=TokenTicker(progress))
        for index, reply in zip(batch, outputs[:, ids.shape[1] :].tolist(), strict=True):
            length = next((at for at, token in enumerate(reply) if token in stops), len(reply))
            text = tokenizer.decode(reply[:length], skip_special_tokens=True)
            yield index, Generation(text=text, finished=length < len(reply))
        progress.advance(len(batch))


def _pad_left(prompts: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    width = max(map(len, prompts))
    # The repetition penalty counts padding too. A token that the prompt already holds adds
    # nothing to it, so a text does not depend on its neighbours in the batch.
    ids = [prompt[:1] * (width - len(prompt)) + prompt for prompt in prompts]
    mask = [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts]
    return torch.tensor(ids, device=DEVICE), torch.tensor(mask, device=DEVICE)
