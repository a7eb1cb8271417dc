"""Which files a confined process may open: Python's own to read, and a scratch folder.

Landlock is described in the kernel's Documentation/userspace-api/landlock.rst.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

# The same numbers on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_FOR_VERSION = PATH_BENEATH = 1
WRITE, READ, LIST = 1 << 1, 1 << 2, 1 << 3
RIGHTS_BY_VERSION = {1: 13, 2: 14}
KNOWN_RIGHTS = 15
SYSTEM_FILES = ("/dev/urandom", "/etc/ld.so.cache", "/usr/share/zoneinfo")

LIBC = ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class FileRules:
    def __init__(self, packages: Sequence[str]) -> None:
        version = checked(LIBC.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), ASK_FOR_VERSION))
        self._all_rights = (1 << RIGHTS_BY_VERSION.get(version, KNOWN_RIGHTS)) - 1
        self._rights = [*_python_files(packages), (Path(os.devnull), READ | WRITE)]

    def ruleset(self, scratch: str | None) -> int:
        """A descriptor for `restrict_self`."""
        handled = struct.pack("Q", self._all_rights)
        ruleset = checked(LIBC.syscall(CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0))
        own = [(Path(scratch), self._all_rights)] if scratch else []
        for path, rights in [*self._rights, *own]:
            with suppress(FileNotFoundError, PermissionError):
                opened = os.open(path, os.O_PATH)
                rule = struct.pack("=Qi", rights, opened)
                checked(LIBC.syscall(ADD_RULE, ruleset, PATH_BENEATH, rule, 0))
                os.close(opened)
        return ruleset


def restrict_self(ruleset: int) -> None:
    checked(LIBC.syscall(RESTRICT_SELF, ruleset, 0))


def _python_files(packages: Sequence[str]) -> Iterator[tuple[Path, int]]:
    """Not all of site-packages, where a benchmark's package keeps its tests and solutions."""
    standard = Path(os.__file__).parent
    readable = [path for path in standard.iterdir() if not path.name.endswith("-packages")]
    readable += [Path(folder) for folder in sys.path if folder.endswith("lib-dynload")]
    yield standard, LIST
    for name in packages:
        if (spec := find_spec(name)) and spec.origin:
            home = (
                Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
            )
            readable += [home, home.with_name(f"{name}.libs")]
            yield home.parent, LIST
    mapped = Path("/proc/self/maps").read_text().split()
    folders = {Path(path).parent for path in mapped if ".so" in path}
    for folder in {*folders, Path(sys.base_prefix, "lib")}:
        # One rule for the system's thousand libraries, unless a Python lies among them.
        is_plain = (folder / "libc.so.6").exists() and not any(folder.glob("python*"))
        readable += [folder] if is_plain else {path.resolve() for path in folder.glob("*.so*")}
    for path in [*readable, *map(Path, SYSTEM_FILES)]:
        yield path, READ | LIST if path.is_dir() else READ
