"""Settings for a process that proxygap owns: a step or a command."""

import atexit
import ctypes
import gc
import platform
import sys

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def _skip_last_collection() -> None:
    """It takes a second. Without it, an extension that torch brings reports leaks."""
    if "torch" not in sys.modules:
        gc.freeze()


def tune_process() -> None:
    # Importing torch and transformers makes millions of objects and almost no garbage.
    gc.set_threshold(100_000)
    atexit.register(_skip_last_collection)
    # glibc hands each large tensor back to the kernel, and the next one faults on every page.
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, 2**28)
        libc.mallopt(M_TRIM_THRESHOLD, 2**30)
