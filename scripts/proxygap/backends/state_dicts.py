"""Read a small torch state dict as arrays."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from proxygap.backends.loading import torch
from proxygap.core.errors import InputError


def read_arrays(path: Path, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, np.ndarray]:
    try:
        weights = torch.load(path, map_location="cpu", weights_only=True)
        found = {name: tuple(weight.shape) for name, weight in weights.items()}
    except Exception as error:  # A file that is no checkpoint raises whatever pickle meets.
        raise InputError(f"{path}: not a state dict ({error!s:.100})") from error
    if found != shapes:
        raise InputError(f"{path}: has the weights {found}, and not {dict(shapes)}")
    return {name: weight.double().numpy() for name, weight in weights.items()}
