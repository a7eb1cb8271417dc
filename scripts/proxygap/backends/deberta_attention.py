"""DeBERTa-v3's attention for inference: the same sums, without the work that never changes.

transformers projects the position table again in each layer of each batch, copies it for each
row, and gathers from it. Here it is projected once, and a strided view replaces the gather.
"""

from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

# A block reaches only about half of the table, and its scores stay in the CPU's cache.
CPU_BLOCK_TOKENS = 64


class FrozenAttention(torch.nn.Module):
    position_keys: torch.Tensor
    position_queries: torch.Tensor

    def __init__(self, original: Any, table: torch.Tensor) -> None:
        """`table` has a row for each distance from query to key, the most negative first."""
        super().__init__()
        self.heads: int = original.num_attention_heads
        self.scale: float = (3 * original.attention_head_size) ** -0.5
        self.query, self.key, self.value = (
            original.query_proj,
            original.key_proj,
            original.value_proj,
        )
        keys, queries = self.key(table.flip(0)), self.query(table)
        self.register_buffer("position_keys", self._by_head(keys * self.scale).contiguous())
        self.register_buffer("position_queries", self._by_head(queries * self.scale).contiguous())

    def forward(
        self, hidden: torch.Tensor, mask: torch.Tensor, *_: Any, **__: Any
    ) -> tuple[torch.Tensor, None]:
        query, key, value = (
            self._by_head(project(hidden)) for project in (self.query, self.key, self.value)
        )
        bias = self._position_scores(query, key)
        # The first token is never padding, so its row says which keys are.
        if (is_padding := mask[:, :, :1] == 0).any():
            bias.masked_fill_(is_padding, -torch.inf)
        mixed = torch.nn.functional.scaled_dot_product_attention(
            query, key, value, attn_mask=bias, scale=self.scale
        )
        return mixed.transpose(1, 2).flatten(2), None

    def _position_scores(self, query: torch.Tensor, key: torch.Tensor) -> torch.Tensor:
        length = query.shape[-2]
        step = CPU_BLOCK_TOKENS if query.is_cpu else length
        blocks = [slice(start, min(start + step, length)) for start in range(0, length, step)]
        scores = query.new_empty((*query.shape[:-1], length))
        for block in blocks:
            scores[..., block] = _by_distance(key, block, self.position_queries).mT
        for block in blocks:
            scores[..., block, :].add_(_by_distance(query, block, self.position_keys))
        return scores

    def _by_head(self, states: torch.Tensor) -> torch.Tensor:
        return torch.unflatten(states, -1, (self.heads, -1)).transpose(-3, -2)


def _by_distance(states: torch.Tensor, block: slice, table: torch.Tensor) -> torch.Tensor:
    """For i in `block`, token i against the row of the table that lies j - i from its middle."""
    rows, heads, length, size = states.shape
    count, middle = block.stop - block.start, table.shape[1] // 2
    reached = table[:, middle - block.stop + 1 : middle + length - block.start]
    scores = states[:, :, block].transpose(0, 1).reshape(heads, -1, size) @ reached.mT
    head, token, _ = scores.stride()
    strides = (count * token, head, token - 1, 1)
    return scores.as_strided((rows, heads, count, length), strides, count - 1)


@torch.no_grad()
def freeze_attention(model: Any) -> None:
    """Replace the attention of a DeBERTa-v3 in place, and leave any other model as it is."""
    config = model.config
    if not (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
    ):
        return
    encoder, longest = model.base_model.encoder, config.max_position_embeddings
    buckets = make_log_bucket_position(
        torch.arange(1 - longest, longest), config.position_buckets, encoder.max_relative_positions
    )
    rows = (buckets.long() + config.position_buckets).clamp(0, 2 * config.position_buckets - 1)
    table = encoder.get_rel_embedding()[rows]
    for layer in encoder.layer:
        layer.attention.self = FrozenAttention(layer.attention.self, table)
