"""Linear layers whose weights oneDNN has laid out for the CPU.

The default BLAS is slow on the few rows of a decoding step, and on AMD's CPUs with AVX-512.
These are the operators that torch's own compiler emits for frozen weights.
"""

import torch


class PackedLinear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        # Under the usual name, since some models ask a layer for the type of its weight.
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach())
        self.bias = linear.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self.weight, self.bias, "none", [], ""
        )
        return outputs


def _onednn_types() -> list[torch.dtype]:
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (is_x86 and torch.backends.mkldnn.is_available()):  # type: ignore[no-untyped-call]
        return []
    has_bfloat16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return [torch.float32, torch.bfloat16] if has_bfloat16 else [torch.float32]


def pack_linear_layers(model: torch.nn.Module) -> None:
    """Repack a model on an x86 CPU in place, and leave any other as it is."""
    weight = next(model.parameters())
    if not (weight.is_cpu and weight.dtype in _onednn_types()):
        return
    for name in [name for name, layer in model.named_modules() if type(layer) is torch.nn.Linear]:
        model.set_submodule(name, PackedLinear(model.get_submodule(name)))  # type: ignore[arg-type]
