"""Load a transformers model, whole, onto the best device."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from proxygap.backends.batching import batches_by_length
from proxygap.backends.checkpoints import Checkpoint
from proxygap.core.errors import InputError
from proxygap.core.installation import missing_extra

try:
    import torch
    import transformers

    from proxygap.backends.deberta_attention import freeze_attention
    from proxygap.backends.packed_linear import pack_linear_layers
except ModuleNotFoundError as error:
    raise missing_extra("models") from error

transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]

# Other modules take the libraries from here, so that a missing extra gets the message above.
__all__ = ["torch", "transformers"]

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def load_tokenizer(checkpoint: Checkpoint, **options: Any) -> Any:
    try:
        return transformers.AutoTokenizer.from_pretrained(checkpoint.folder, **options)
    except (OSError, ValueError) as error:
        raise InputError(f"{checkpoint.name}: cannot load its tokenizer ({error})") from error


def load_model(
    auto_class: str, checkpoint: Checkpoint, precision: str, unused: str | None = None
) -> Any:
    try:
        model, loaded = getattr(transformers, auto_class).from_pretrained(
            checkpoint.folder, dtype=getattr(torch, precision), output_loading_info=True
        )
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{checkpoint.name}: not a model for {auto_class} ({cause})") from error
    missing = [key for key in loaded["missing_keys"] if not (unused and key.startswith(unused))]
    refuse_missing_weights(checkpoint, missing)
    freeze_attention(model)
    return ready_to_run(model)


def ready_to_run(model: Any) -> Any:
    pack_linear_layers(model.to(DEVICE).eval())
    return model


def in_batches[Result](
    run: Callable[[list[int]], Sequence[Result]], lengths: Sequence[int], max_tokens: int
) -> Iterator[tuple[int, Result]]:
    """`run` gets indices of like length. Each time the GPU's memory runs out, batches halve."""
    left = list(range(len(lengths)))
    while left:
        batches = list(batches_by_length([lengths[index] for index in left], max_tokens))
        planned, left = [[left[at] for at in batch] for batch in batches], []
        for done, batch in enumerate(planned):
            try:
                results = run(batch)
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise InputError(
                        f"the GPU has no room for one text of {lengths[batch[0]]} tokens;"
                        " choose a smaller model or context"
                    ) from error
                max_tokens = lengths[batch[0]] * len(batch) // 2
                left = [index for rest in planned[done:] for index in rest]
                break
            yield from zip(batch, results, strict=True)


def refuse_missing_weights(checkpoint: Checkpoint, missing: list[str]) -> None:
    # transformers fills a missing weight with random numbers, and the scores still look real.
    if missing:
        raise InputError(
            f"{checkpoint.name}: {len(missing)} weights are missing, such as {min(missing)};"
            " the checkpoint is damaged or was trained for another task"
        )


def token_limit(model: Any, tokenizer: Any) -> int:
    return int(
        min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 2**20))
    )
