"""Find a model's files: a folder, or a hub id with an optional `@revision`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partialmethod
from pathlib import Path
from typing import Any, NamedTuple

from proxygap.backends.precision import PrecisionSettings
from proxygap.core.errors import InputError
from proxygap.core.hashing import digest_files
from proxygap.core.records import Record

SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
WEIGHTS = ("*.safetensors", "pytorch_model*.bin")
NO_WEIGHTS = ("config.json",)
SECONDS_BEFORE_BAR = 3


class Download(NamedTuple):
    model: str
    weights: tuple[str, ...] = WEIGHTS


class Pin(Record):
    """The commit that a hub id stood for when it was fetched."""

    name: str
    revision: str


class ModelSettings(PrecisionSettings):
    model: str

    @property
    def downloads(self) -> dict[str, Download]:
        """By the setting that names each. The workflow fetches them and pins those settings."""
        return {"model": Download(self.model)}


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
def locate(model: str, weights: tuple[str, ...] = WEIGHTS) -> Checkpoint:
    """Download what is missing. A commit that is already on disk needs no network."""
    if (folder := Path(model)).is_dir():
        return Checkpoint(folder.resolve().name, digest_files(folder_files(folder)), folder)

    from huggingface_hub.utils.tqdm import tqdm

    class SlowDownloadBar(tqdm):
        __init__ = partialmethod(tqdm.__init__, delay=SECONDS_BEFORE_BAR)

    return _snapshot(model, weights, tqdm_class=SlowDownloadBar)


def require_available(download: Download) -> None:
    """Refuse a model that is neither on disk nor to be had from the hub. Downloads nothing."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    with suppress(InputError):
        _snapshot(*download, local_files_only=True)
        return
    name, _, revision = download.model.partition("@")
    # A gated model lists its files to anyone, so ask for one of them.
    file = (NO_WEIGHTS if download.weights == WEIGHTS else download.weights)[0]
    with _explaining(download.model):
        get_hf_file_metadata(hf_hub_url(name, file, revision=revision or None))


def _snapshot(model: str, weights: tuple[str, ...], **options: Any) -> Checkpoint:
    """Of `weights`, only the first pattern that matches is fetched."""
    from huggingface_hub import snapshot_download

    name, _, revision = model.partition("@")
    for pattern in weights:
        with _explaining(model):
            snapshot = snapshot_download(
                name,
                revision=revision or None,
                allow_patterns=[*SMALL_FILES, pattern],
                ignore_patterns=["*/*"],
                **options,
            )
        if any(Path(snapshot).glob(pattern)):
            return Checkpoint(name, Path(snapshot).name, Path(snapshot))
    raise InputError(f"the model '{model}' has no weights named {' or '.join(weights)}")


@contextmanager
def _explaining(model: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError as error:
        raise InputError(
            f"the model '{model}' is gated: accept its terms on its hub page, and set HF_TOKEN"
        ) from error
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        if getattr(error, "errno", None):  # This machine's fault, such as a full disk.
            raise
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the model '{model}' is no folder, and the hub did not provide it ({cause})."
            " Check its name and your connection, or choose another model"
        ) from error
