"""Time the matrix products within some work."""

import time
from typing import Any

from torch.overrides import TorchFunctionMode

# Fused attention counts whole, its softmax too.
PRODUCTS = {"_linear_pointwise", "linear", "matmul", "bmm", "scaled_dot_product_attention"}


class ProductTimer(TorchFunctionMode):
    seconds = 0.0

    def __torch_function__(self, run: Any, _types: Any, args: Any = (), kwargs: Any = None) -> Any:
        started = time.perf_counter()
        result = run(*args, **(kwargs or {}))
        if run.__name__.partition(".")[0] in PRODUCTS:
            self.seconds += time.perf_counter() - started
        return result
