"""What an archive says about how its results were made."""

from typing import Any

from proxygap.backends.checkpoints import Pin
from proxygap.core.costs import Setup
from proxygap.core.plugins import Component
from proxygap.core.records import Record


class Run(Record):
    """What only the machine that plans the run can tell."""

    config: dict[str, Any]
    parts: list[Component]
    """Anchors, generator, auditors and metrics, with the model set applied."""
    sentences: int | None
    commit: str | None
    diff: str


class Provenance(Record):
    proxygap: str
    commit: str | None
    """None outside a git repository."""
    uncommitted_changes: bool
    sample_seed: int
    fuzz_seeds: list[int]
    inputs: dict[str, str]
    """The SHA-256 of each data file."""
    parts: list[Component]
    models: list[Pin]
    signatures: list[str]
    """They also name the models that came from a folder, with a hash of its files."""
    setups: dict[str, Setup]
    """By the ids in jobs.csv."""
