"""The keys and values of prompts' beginnings, which a draft leaves for its revisions.

They are large, so they lie in a folder that lasts for one run of the workflow.
"""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from proxygap.backends.loading import torch
from proxygap.backends.warm_start import SCRATCH
from proxygap.core.hashing import digest
from proxygap.core.records import stand_in

MAX_BYTES = 8 * 2**30
MAX_SHARE_OF_FREE_DISK = 0.25


class Prefixes:
    def __init__(self, *model: object) -> None:
        """`model` is all that decides the numbers, apart from the tokens."""
        self._model = model
        self._folder = Path(folder) if (folder := os.environ.get(SCRATCH)) else None
        self._room = 0.0
        if self._folder:
            used = sum(path.stat().st_size for path in self._folder.glob("[!.]*.block"))
            free = shutil.disk_usage(self._folder).free + used
            self._room = min(MAX_BYTES, MAX_SHARE_OF_FREE_DISK * free) - used

    def fill(
        self, block: torch.Tensor, tokens: Sequence[int], compute: Callable[[], object]
    ) -> None:
        """`block` is the memory of the last few of `tokens`, and `compute` would fill it."""
        path = self._folder and self._folder / f"{digest([self._model, tokens])}.block"
        if path and path.exists():
            block.copy_(torch.load(path, mmap=True))
            return
        compute()
        if path and self._room >= block.nbytes:
            self._room -= block.nbytes
            # A full disk costs only time. torch reports it as a RuntimeError.
            with suppress(OSError, RuntimeError), stand_in(path) as partial:
                torch.save(block.clone(), partial)
