"""The list of an archive's files."""

from proxygap.core.records import Record

FORMAT = 2
MANIFEST = "manifest.json"
CRATE_METADATA = "ro-crate-metadata.json"


class Versioned(Record):
    format: int


class Manifest(Versioned):
    sources: bool
    files: dict[str, str]
    """The SHA-256 of every other file. Their order gives the order of the tables' rows."""
