"""DeBERTa-v3's attention for inference: the same sums, without the work that never changes.

transformers projects the position table again in each layer of each batch, copies it for each
row, and gathers from it. Here it is projected once, and a strided view replaces the gather.
"""

from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from proxygap.backends.packed_linear import linear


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
        tables = self.position_keys, self.position_queries
        if not query.is_cpu:
            return _by_distance(query, tables[0]) + _by_distance(key, tables[1]).mT
        # A head at a time, so that the scores stay in the CPU's cache.
        scores = query.new_empty((*query.shape[:-1], query.shape[-2]))
        for head in range(self.heads):
            from_query = _by_distance(query[:, head], tables[0][head])
            from_key = _by_distance(key[:, head], tables[1][head])
            torch.add(from_query, from_key.mT, out=scores[:, head])
        return scores

    def _by_head(self, states: torch.Tensor) -> torch.Tensor:
        return torch.unflatten(states, -1, (self.heads, -1)).transpose(-3, -2)


def _by_distance(states: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
    """[..., i, j] is token i against the row of the table that lies j - i from its middle."""
    length, middle = states.shape[-2], table.shape[-2] // 2
    rows = table[..., middle - length + 1 : middle + length, :]
    scores = (linear(states, rows) if rows.dim() == 2 else states @ rows.mT).contiguous()
    *outer, row, _ = scores.stride()
    return scores.as_strided((*scores.shape[:-1], length), (*outer, row - 1, 1), length - 1)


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
