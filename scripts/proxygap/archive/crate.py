"""The RO-Crate description of an archive, for repositories and other tools."""

from collections.abc import Mapping
from pathlib import Path

from rocrate.model import ContextEntity
from rocrate.rocrate import ROCrate

from proxygap import __version__
from proxygap.archive.manifest import FORMAT
from proxygap.archive.provenance import Run

MEDIA_TYPES = {
    ".json": "application/json",
    ".jsonl": "application/jsonl",
    ".csv": "text/csv",
    ".html": "text/html",
    ".svg": "image/svg+xml",
    ".tex": "application/x-tex",
}


def write_crate_metadata(folder: Path, hashes: Mapping[str, str], run: Run) -> None:
    crate = ROCrate()
    crate.name = "A proxygap run"
    crate.description = (folder / "methods.txt").read_text(encoding="utf-8").strip()
    # A crate must say something here, and only its owner can grant a licence.
    crate.license = "No licence is granted. Source texts and models keep their own terms."
    crate.root_dataset["schemaVersion"] = str(FORMAT)
    files = {
        name: crate.add_file(
            folder / name,
            name,
            properties={
                "sha256": sha256,
                "contentSize": str((folder / name).stat().st_size),
                "encodingFormat": MEDIA_TYPES.get(Path(name).suffix, "text/plain"),
            },
        )
        for name, sha256 in hashes.items()
    }
    software = {
        "@type": "SoftwareApplication",
        "name": "proxygap",
        "version": f"{__version__}+{run.commit}" if run.commit else __version__,
    }
    crate.root_dataset["mentions"] = crate.add_action(
        crate.add(ContextEntity(crate, "#proxygap", software)),
        identifier="#run",
        object=[files["config.json"]],
        result=[file for name, file in files.items() if name.startswith("results/")],
    )
    crate.metadata.write(folder)
