"""Attention for several texts laid end to end, each with keys and values of its own.

Nothing is padded, each text may bring any number of new tokens, and one that is done just leaves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from proxygap.backends.loading import torch, transformers

NAME = "proxygap_rows"
FEW_TOKENS = 32
# Their layers keep nothing but keys and values, and attend in the plain way.
MODEL_TYPES = ("llama", "mistral", "qwen2", "qwen3", "smollm3")


@dataclass(frozen=True)
class Stretch:
    """New tokens of one text."""

    memory: torch.Tensor
    """Layers, keys then values, heads, positions, and a head's size."""
    start: int
    tokens: Sequence[int]


def suits(model: Any) -> bool:
    config = model.config
    # Some kinds of rotary embedding follow the longest text of a call.
    return (
        config.model_type in MODEL_TYPES
        and not getattr(config, "sliding_window", None)
        and config.rope_parameters["rope_type"] not in ("dynamic", "longrope")
    )


def memory_shape(config: Any, positions: int) -> tuple[int, ...]:
    size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    return config.num_hidden_layers, 2, config.num_key_value_heads, positions, size


def advance(model: Any, stretches: Sequence[Stretch]) -> torch.Tensor:
    """The last hidden state of each token. Their keys and values are stored."""
    group = model.config.num_attention_heads // model.config.num_key_value_heads
    # For few tokens, heads that share their keys go as one longer head, which reads them once.
    folded = group if len(stretches[0].tokens) <= FEW_TOKENS else 1
    ends = [one.start + len(one.tokens) for one in stretches]
    positions = [torch.arange(one.start, end) for one, end in zip(stretches, ends, strict=True)]
    masks = [
        torch.where(torch.arange(end) > own.repeat(folded)[:, None], -torch.inf, 0).to(model.dtype)
        for own, end in zip(positions, ends, strict=True)
    ]
    states: torch.Tensor = model.base_model(
        input_ids=torch.tensor([[token for one in stretches for token in one.tokens]]),
        position_ids=torch.cat(positions)[None],
        use_cache=False,
        stretches=list(zip(stretches, masks, strict=True)),
    ).last_hidden_state[0]
    return states


def _attend(
    layer: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None,
    *,
    scaling: float,
    stretches: Sequence[tuple[Stretch, torch.Tensor]],
    **_: Any,
) -> tuple[torch.Tensor, None]:
    counts = [len(one.tokens) for one, _ in stretches]
    news = torch.split(torch.cat([key, value]), counts, 2)
    queries = torch.split(query, counts, 2)
    heads, size = query.shape[1], query.shape[3]
    mixed = []
    for (one, mask), asking, new in zip(stretches, queries, news, strict=True):
        memory = one.memory[layer.layer_idx, :, :, : mask.shape[1]]
        memory[:, :, one.start :] = new
        answers = torch.nn.functional.scaled_dot_product_attention(
            asking.reshape(1, -1, len(mask), size),
            memory[:1],
            memory[1:],
            mask,
            scale=scaling,
            enable_gqa=True,
        )
        mixed.append(answers.reshape(heads, -1, size).transpose(0, 1))
    return torch.cat(mixed)[None], None


transformers.AttentionInterface.register(NAME, _attend)
