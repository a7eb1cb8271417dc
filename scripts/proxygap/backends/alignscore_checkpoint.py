"""Load AlignScore's published weights without its package, which pins an old torch."""

from typing import Any

from proxygap.backends.checkpoints import Checkpoint
from proxygap.backends.cross_encoder import (
    CrossEncoder,
    finish_first_token_only,
    load_pair_tokenizer,
)
from proxygap.backends.loading import ready_to_run, refuse_missing_weights, torch, transformers


class AlignScoreNetwork(torch.nn.Module):
    """The attributes have the names that the checkpoint gives its weights."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.base_model = transformers.AutoModel.from_config(config)  # type: ignore[no-untyped-call]
        self.tri_layer = torch.nn.Linear(config.hidden_size, 3)

    def forward(self, inputs: Any) -> torch.Tensor:
        logits: torch.Tensor = self.tri_layer(self.base_model(**inputs).pooler_output)
        return logits


def load_alignscore(
    checkpoint: Checkpoint, file: str, *, backbone: Checkpoint, precision: str, max_tokens: int
) -> CrossEncoder:
    network = AlignScoreNetwork(transformers.AutoConfig.from_pretrained(backbone.folder))
    saved = torch.load(checkpoint.folder / file, map_location="cpu", weights_only=True, mmap=True)
    # Not strict, since the file also holds heads that the score does not use.
    loaded = network.load_state_dict(saved["state_dict"], strict=False)
    refuse_missing_weights(checkpoint, loaded.missing_keys)
    network = ready_to_run(network.to(getattr(torch, precision)))
    finish_first_token_only(network.base_model)
    return CrossEncoder(load_pair_tokenizer(backbone), network, max_tokens)
