"""Which models a part needs: those that `fetch` brings, and those in a folder."""

import re
from pathlib import Path

from proxygap.backends.checkpoints import Download, model_name
from proxygap.backends.ner import SPACY_PREFIX
from proxygap.core.hashing import digest
from proxygap.core.plugins import Component

MODEL_KEYS = ("model", "backbone", "encoder", "tokenizer")


def hub_downloads(part: Component) -> dict[str, Download]:
    """By the setting that names each, in the order of the names."""
    declared: dict[str, Download] = getattr(part.build(), "downloads", {})
    return {key: one for key, one in sorted(declared.items()) if not Path(one.model).is_dir()}


def pin_name(download: Download) -> str:
    name = re.sub(r"[^\w-]", "-", model_name(download.model))
    return f"{name}-{digest(download)[:8]}"


def model_folders(part: Component) -> list[Path]:
    named = (part.settings.get(key) for key in MODEL_KEYS)
    paths = (Path(str(name).removeprefix(SPACY_PREFIX)) for name in named if name)
    return [path for path in paths if path.is_dir()]
