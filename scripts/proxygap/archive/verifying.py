"""Check an archive's hashes, and recompute its conclusions and tables from its records."""

import json
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from proxygap.archive.manifest import FORMAT, MANIFEST, Manifest, Versioned
from proxygap.archive.results import (
    ANALYSIS,
    ARM_DETECTION,
    CLUSTERS,
    COMPARISON,
    DETECTION,
    OPTIMISATION,
    SAMPLE,
    SEARCH,
    Results,
)
from proxygap.archive.tables import table_files
from proxygap.backends.checkpoints import folder_files
from proxygap.core.errors import InputError, RowError
from proxygap.core.hashing import sha256
from proxygap.core.records import read_document, read_records
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.detection import NEW_IN_FORMAT_2

MAX_UNPACKED_BYTES = 8 * 2**30
MAX_FILES = 200_000


@dataclass(frozen=True)
class Verification:
    files: int
    faults: list[str]
    """Each starts with the name of a file."""


def verify_archive(path: Path) -> Verification:
    """`path` is the zip file, or the folder that it was unpacked into."""
    if path.is_dir():
        return _verify(path, path)
    if not path.is_file():
        raise InputError(f"{path}: no such file or folder")
    with TemporaryDirectory() as scratch:
        if damaged := _unpack(path, Path(scratch)):
            return Verification(0, damaged)
        return _verify(Path(scratch), path)


def _unpack(path: Path, folder: Path) -> list[str]:
    try:
        archive = ZipFile(path)
    except BadZipFile as error:
        raise InputError(f"{path}: not a zip file, or cut short") from error
    with archive:
        members = archive.infolist()
        if len(members) > MAX_FILES or sum(one.file_size for one in members) > MAX_UNPACKED_BYTES:
            limits = f"{MAX_FILES:,} files or {MAX_UNPACKED_BYTES >> 30} GiB unpacked"
            raise InputError(f"{path}: past the limit of {limits}")
        faults = []
        seen = set()
        for member in members:
            try:
                # Programs differ in which of two members of one name they show.
                if (unpacked := archive.extract(member, folder)) in seen:
                    faults.append(f"{member.filename}: occurs twice")
                seen.add(unpacked)
            except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
                faults.append(f"{member.filename}: damaged ({error})")
        return faults


def _verify(folder: Path, shown: Path) -> Verification:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{shown}: has no {MANIFEST}, so it is no proxygap archive")
    if (version := read_document(Versioned, folder / MANIFEST).format) not in range(1, FORMAT + 1):
        raise InputError(
            f"{shown}: has format {version}; upgrade proxygap, which reads up to {FORMAT}"
        )
    manifest = read_document(Manifest, folder / MANIFEST)
    faults = list(_hash_faults(folder, manifest))
    if not faults:
        try:
            faults = list(_computation_faults(folder, manifest))
        except (InputError, RowError, LookupError, ValueError) as error:
            faults = [f"results: the records do not fit together: {error}"]
    return Verification(len(manifest.files), [one.replace(f"{folder}/", "") for one in faults])


def _hash_faults(folder: Path, manifest: Manifest) -> Iterator[str]:
    # Only what lies in the folder is opened, whatever path the manifest names.
    present = {path.relative_to(folder).as_posix(): path for path in folder_files(folder)}
    for name, expected in manifest.files.items():
        if name not in present:
            yield f"{name}: missing"
        elif sha256(present[name]) != expected:
            yield f"{name}: changed"
    for name in sorted(present.keys() - manifest.files.keys() - {MANIFEST}):
        yield f"{name}: added"
    for name in sorted(
        {CLUSTERS, SAMPLE, DETECTION, ANALYSIS, OPTIMISATION, SEARCH} - manifest.files.keys()
    ):
        yield f"{name}: not in the manifest"


def _computation_faults(folder: Path, manifest: Manifest) -> Iterator[str]:
    for cluster in read_records(Cluster, folder / CLUSTERS) if manifest.sources else []:
        if cluster.source.hash != cluster.source_hash:
            yield f"{CLUSTERS}: the source of '{cluster.id}' is not the one that was scored"
    conclusions = Results(folder, list(manifest.files)).recomputed()
    for name, record in {
        DETECTION: conclusions.detection,
        ANALYSIS: conclusions.analysis,
        OPTIMISATION: conclusions.optimisation,
        SEARCH: conclusions.search,
        **{ARM_DETECTION.format(arm): found for arm, found in conclusions.arms.items()},
        **({COMPARISON: conclusions.comparison} if conclusions.comparison else {}),
    }.items():
        newer = NEW_IN_FORMAT_2 if name == DETECTION and manifest.format == 1 else None
        computed = record.model_dump(mode="json", exclude=newer)
        if not _agree(json.loads((folder / name).read_bytes()), computed):
            yield f"{name}: does not follow from the records"
    tables = table_files(conclusions)
    stored = {name for name in manifest.files if name.startswith("tables/")}
    for name in sorted(stored | tables.keys()):
        if name not in stored or (folder / name).read_bytes().decode() != tables.get(name):
            yield f"{name}: does not follow from the records"


def _agree(stored: Any, computed: Any) -> bool:
    """The last digits of a float may differ between machines and versions of SciPy."""
    if isinstance(stored, dict) and isinstance(computed, dict):
        return stored.keys() == computed.keys() and all(
            _agree(value, computed[key]) for key, value in stored.items()
        )
    if isinstance(stored, list) and isinstance(computed, list):
        return len(stored) == len(computed) and all(map(_agree, stored, computed, strict=False))
    if isinstance(stored, float) and isinstance(computed, float):
        return math.isclose(stored, computed, rel_tol=1e-8, abs_tol=1e-12)
    return bool(stored == computed)
