"""Check where results are to go, before the work starts."""

import os
from collections.abc import Iterable
from pathlib import Path

from proxygap.core.cells import Origin
from proxygap.core.errors import InputError


def require_writable(out: Path, *inputs: Origin | None) -> None:
    if out.exists() and not out.is_file():
        raise InputError(f"--out {out}: is not a plain file")
    files = (given for given in inputs if isinstance(given, Path) and given.exists())
    if out.exists() and any(map(out.samefile, files)):
        raise InputError(f"--out {out}: this is the input file; copy it elsewhere first")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"--out {out}: cannot write in {folder}")


def clear_outputs(folder: Path, names: Iterable[str], *inputs: Origin | None) -> None:
    """Those of an earlier run would look like the result of this one, should it fail."""
    paths = [folder / name for name in names]
    for path in paths:
        require_writable(path, *inputs)
    for path in paths:
        path.unlink(missing_ok=True)
