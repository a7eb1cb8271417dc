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


def digest_files(paths: Iterable[Path]) -> str:
    hashes = []
    for path in paths:
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(hashes)


def signature(name: str, **settings: object) -> str:
    """All that a score depends on but its texts. Only equal signatures may be compared."""
    parts = [f"{key}:{value}" for key, value in sorted(settings.items())]
    return "|".join([name, *parts, f"proxygap:{__version__}"])
