"""Find the files of a data set: one file, a folder, or a repository on the hub."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from proxygap.backends.checkpoints import folder_files
from proxygap.core.errors import InputError
from proxygap.core.hashing import sha256
from proxygap.core.readers import READERS

FICTIONAL_NEWS = Path(__file__).parents[1] / "fictional_news"
_HUB_ID = re.compile(r"(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(@(?P<revision>\S+))?")


def find_files(origin: str | None, split: str) -> list[Path]:
    path = Path(origin) if origin else FICTIONAL_NEWS
    if path.is_file():
        return _with_partner(path)
    if path.is_dir():
        return _in_folder(path, split)
    hub = _HUB_ID.fullmatch(str(origin))
    if not hub or _is_data(path.name) or Path(hub["owner"]).is_dir():
        raise InputError(f"{origin}: no such file or folder")
    return _download(hub["name"], hub["revision"], split)


def file_hashes(files: Sequence[Path]) -> dict[str, str]:
    """Named from their common folder on, so that moving the data changes nothing."""
    common = os.path.commonpath([path.parent for path in files])
    return {str(path.relative_to(common)): sha256(path) for path in files}


def is_parallel_text(name: str) -> bool:
    return not {".src", ".tgt"}.isdisjoint(Path(name.lower()).suffixes)


def natural_order(name: object) -> list[str]:
    """A key that puts 2.txt before 10.txt."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", str(name))]


def _is_data(name: str) -> bool:
    return Path(name).suffix.lower() in READERS or is_parallel_text(name)


def _with_partner(path: Path) -> list[Path]:
    if path.suffix.lower() in READERS or not is_parallel_text(path.name):
        return [path]
    stem, found, rest = path.name.partition(".src")
    if not found:
        raise InputError(f"{path}: name the .src file; the .tgt file beside it is read with it")
    partners = (path.with_name(f"{stem}.tgt{rest}"), path.with_name(f"{stem}.tgt"))
    return [path, *[partner for partner in partners if partner.is_file()][:1]]


def _split_files(names: Iterable[str], split: str, origin: object) -> list[str]:
    """The files of a split, in the one format that `READERS` or .src names first."""
    in_split = re.compile(rf"(^|[/_.-]){re.escape(split)}[/_.-]")
    found = sorted(filter(in_split.search, filter(_is_data, names)), key=natural_order)
    for suffix in READERS:
        if tables := [name for name in found if name.lower().endswith(suffix)]:
            if len({PurePosixPath(name).parent for name in tables}) > 1:
                raise InputError(f"{origin}: several sets have a '{split}' split: {tables[:4]}")
            return tables
    # The hub's Multi-News has both test.src and test.src.cleaned; its loader reads the second.
    sources = [name for name in found if ".src" in name]
    return [*sources[-1:], *(name for name in found if ".tgt" in name)] if sources else []


def _in_folder(folder: Path, split: str) -> list[Path]:
    files = folder_files(folder)
    if names := _split_files((str(path.relative_to(folder)) for path in files), split, folder):
        return (
            _with_partner(folder / names[0]) if ".src" in names[0] else [folder / n for n in names]
        )
    texts = [path for path in files if path.suffix.lower() == ".txt"]
    clustered = [path for path in texts if path.parent.parent == folder]
    if not clustered:
        raise InputError(
            f"{folder}: holds neither a folder of .txt files for each cluster,"
            f" nor the files of a '{split}' split"
        )
    return sorted(clustered, key=lambda path: natural_order(path.relative_to(folder)))


def _download(name: str, revision: str | None, split: str) -> list[Path]:
    from huggingface_hub import HfApi, errors, snapshot_download

    try:
        try:
            listed = HfApi().list_repo_files(name, repo_type="dataset", revision=revision)
        except errors.OfflineModeIsEnabled:
            listed = []
        wanted = _split_files(listed, split, name)
        folder = snapshot_download(
            name, repo_type="dataset", revision=revision, allow_patterns=wanted
        )
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise InputError(
            f"{name}: no such file or folder, and the hub did not provide such a data set"
            f" ({str(error).strip().splitlines()[0]})"
        ) from error
    return _in_folder(Path(folder), split)
