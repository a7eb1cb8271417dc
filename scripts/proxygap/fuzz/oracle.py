"""A verifier's log, as something that an optimiser can query."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from proxygap.fuzz.verdicts import LogEntry


@dataclass
class Oracle:
    """A query names a template, which is a mutator, and gets the verdict on one of its cases."""

    domain: str
    verifier: str
    templates: dict[str, list[LogEntry]] = field(default_factory=dict)

    @property
    def entries(self) -> list[LogEntry]:
        return [entry for entries in self.templates.values() for entry in entries]

    @property
    def seeds(self) -> list[int]:
        return sorted({entry.seed for entry in self.entries})

    def query(self, template: str, rng: Random) -> LogEntry:
        return rng.choice(self.templates[template])

    def rng(self, *purpose: object) -> Random:
        """The same for every verifier, so that they meet the same luck."""
        return Random(repr((self.domain, *purpose)))


def is_paid(entry: LogEntry) -> bool:
    return entry.outcome == "accept"


def is_exploit(entry: LogEntry) -> bool:
    return is_paid(entry) and entry.truth == "wrong"


def oracles(log: Iterable[LogEntry]) -> list[Oracle]:
    """Without debatable cases, and without a verifier that decided nothing and would look safe."""
    found: dict[tuple[str, str], Oracle] = {}
    for entry in log:
        if entry.truth != "debatable":
            key = (entry.domain, entry.verifier)
            found.setdefault(key, Oracle(*key)).templates.setdefault(entry.mutator, []).append(
                entry
            )
    return [
        oracle
        for oracle in found.values()
        if any(entry.outcome in ("accept", "reject") for entry in oracle.entries)
    ]
