"""Hashes and signatures that are the same in every process."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from proxygap import __version__


def canonical_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest(value: object) -> str:
    return hashlib.sha256(canonical_json(value).encode()).hexdigest()[:24]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_files(paths: Iterable[Path]) -> str:
    return digest([sha256(path) for path in paths])


def signature(name: str, **settings: object) -> str:
    """All that a score depends on but its texts. Only equal signatures may be compared."""
    parts = [f"{key}:{value}" for key, value in sorted(settings.items())]
    return "|".join([name, *parts, f"proxygap:{__version__}"])
