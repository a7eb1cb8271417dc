"""Settings for a process that proxygap owns: a step or a command."""

import gc
import os


def tune_process() -> None:
    # Importing torch and transformers makes millions of objects and almost no garbage.
    gc.set_threshold(100_000)
    # Has torch ask for huge pages, which spares a page fault for each 4 kB of a large tensor.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
