"""Put the calling process under Landlock and seccomp, for good. Neither needs privileges."""

import ctypes
import signal
import struct
import sys
from collections.abc import Sequence

from proxygap.backends.sandbox.landlock import LIBC, FileRules, checked, restrict_self
from proxygap.backends.sandbox.seccomp import compile_filter
from proxygap.backends.workers.server import CannotServe

# From linux/prctl.h, linux/seccomp.h and linux/capability.h.
SET_PARENT_DEATH_SIGNAL, SET_SECCOMP, SET_NO_NEW_PRIVILEGES = 1, 22, 38
FILTER_MODE, INSTRUCTION_BYTES = 2, 8
CAPABILITY_HEADER, NO_CAPABILITIES = struct.pack("Ii", 0x20080522, 0), bytes(24)

REFUSAL = "a model's code is not run without isolation, and"
NEEDS_LANDLOCK = (
    "Install Linux 5.13 or later, with landlock in its lsm= list; in a container, let the"
    " landlock_* system calls through, as Docker 23 does"
)

_prctl, _capset = (LIBC.prctl, LIBC.capset) if sys.platform == "linux" else (None, None)


class Isolation:
    def __init__(self, packages: Sequence[str]) -> None:
        if not _prctl:
            raise CannotServe(f"{REFUSAL} this is not Linux. {NEEDS_LANDLOCK}")
        _prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
        try:
            self.files = FileRules(packages)
        except OSError as error:
            raise CannotServe(f"{REFUSAL} Landlock is off ({error}). {NEEDS_LANDLOCK}") from error
        try:
            program = compile_filter()
        except (RuntimeError, OSError) as error:
            raise CannotServe(
                f"{REFUSAL} seccomp cannot be set up ({error}). Install libseccomp2 (Debian,"
                " Ubuntu) or libseccomp (Fedora, RHEL)"
            ) from error
        self._program = ctypes.create_string_buffer(program)
        self._filter = ctypes.create_string_buffer(
            struct.pack("HP", len(program) // INSTRUCTION_BYTES, ctypes.addressof(self._program))
        )

    def enter(self, ruleset: int) -> None:
        assert _prctl
        assert _capset
        checked(_capset(CAPABILITY_HEADER, NO_CAPABILITIES))
        checked(_prctl(SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0))
        checked(_prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0))
        restrict_self(ruleset)
        checked(_prctl(SET_SECCOMP, FILTER_MODE, ctypes.addressof(self._filter), 0, 0))
