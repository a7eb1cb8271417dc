"""Settings for a process that proxygap owns: a step or a command."""

import atexit
import ctypes
import gc
import platform

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    # Importing torch and transformers makes millions of objects and almost no garbage.
    gc.set_threshold(100_000)
    # Looking through them all once more at exit would take a second.
    atexit.register(gc.freeze)
    # glibc hands each large tensor back to the kernel, and the next one faults on every page.
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, 2**28)
        libc.mallopt(M_TRIM_THRESHOLD, 2**30)
