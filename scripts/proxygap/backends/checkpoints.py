"""Find a model's files: a folder, or a hub id with an optional `@revision`."""

from dataclasses import dataclass
from functools import cache, partialmethod
from pathlib import Path
from typing import Literal

from proxygap.core.errors import InputError
from proxygap.core.hashing import digest_files
from proxygap.core.settings import Settings

SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
SECONDS_BEFORE_BAR = 3


class ModelSettings(Settings):
    model: str
    precision: Literal["float32", "bfloat16", "float16"] = "float32"


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    folder: Path

    def __str__(self) -> str:
        return f"{self.name}@{self.revision[:12]}"


def model_name(model: str) -> str:
    return model if Path(model).is_dir() else model.partition("@")[0]


def folder_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if "/." not in f"/{path.relative_to(folder)}")


@cache
def locate(
    model: str, weights: tuple[str, ...] = ("*.safetensors", "pytorch_model*.bin")
) -> Checkpoint:
    """Download what is missing. Of `weights`, only the first pattern that matches is fetched."""
    if (folder := Path(model)).is_dir():
        return Checkpoint(folder.resolve().name, digest_files(folder_files(folder)), folder)

    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    class SlowDownloadBar(tqdm):
        __init__ = partialmethod(tqdm.__init__, delay=SECONDS_BEFORE_BAR)

    name, _, revision = model.partition("@")
    try:
        for pattern in weights:
            snapshot = snapshot_download(
                name,
                revision=revision or None,
                allow_patterns=[*SMALL_FILES, pattern],
                ignore_patterns=["*/*"],
                tqdm_class=SlowDownloadBar,
            )
            if any(Path(snapshot).glob(pattern)):
                return Checkpoint(name, Path(snapshot).name, Path(snapshot))
    except errors.GatedRepoError as error:
        raise InputError(
            f"the model '{name}' is gated: accept its terms on its hub page, and set HF_TOKEN"
        ) from error
    except (errors.HfHubHTTPError, errors.LocalEntryNotFoundError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"the model '{model}' is no folder, and the hub did not provide it ({cause})."
            " Check its name and your connection, or choose another model"
        ) from error
    raise InputError(f"the model '{model}' has no weights named {' or '.join(weights)}")
