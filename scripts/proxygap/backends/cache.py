"""Answers of models, kept outside the workflow's outputs so that a job can resume.

Shared file systems have no reliable locks. So each writer appends to a file of its own, and a
reader skips any line whose checksum fails.
"""

import time
import uuid
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from proxygap.core.errors import naming
from proxygap.core.hashing import digest
from proxygap.core.records import Record

WORKFLOW_CACHE: Path = Path(".cache/proxygap")


@dataclass(frozen=True)
class Cache:
    """With no folder, nothing is kept from one call to the next."""

    folder: Path | None = None

    def within(self, *scope: object) -> Cache:
        """A cache of its own for answers that depend on `scope`."""
        return Cache(self.folder and self.folder / digest(scope))

    def answers[Question, Answer: Record](
        self,
        questions: Sequence[Question],
        kind: type[Answer],
        compute: Callable[[list[Question]], Iterable[tuple[int, Answer]]],
    ) -> list[Answer]:
        """Answer each question, which must be JSON data, and compute only what is new.

        `compute` gets the distinct new questions, and yields each one's index with its answer.
        """
        keys = [digest(question) for question in questions]
        known = self._read(set(keys))
        new = {key: asked for key, asked in zip(keys, questions, strict=True) if key not in known}
        if new:
            new_keys = list(new)
            file_name = f"{uuid.uuid4().hex}.tsv"
            for index, answer in compute(list(new.values())):
                known[new_keys[index]] = answer.model_dump_json().encode()
                self._append(file_name, new_keys[index], known[new_keys[index]])
            # Another job may have answered first, and a later run would read its answer.
            known |= self._read(new)
        return [kind.model_validate_json(known[key]) for key in keys]

    def _read(self, keys: Collection[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for path in self.folder.glob("*.tsv") if self.folder else []:
            with path.open("rb") as file:
                for line in file:
                    entry, _, checksum = line.rstrip(b"\n").rpartition(b"\t")
                    raw_key, _, dated = entry.partition(b"\t")
                    key = raw_key.decode(errors="replace")
                    if key in keys and checksum == _checksum(entry):
                        # The oldest answer wins, so that a finished row never changes.
                        found[key] = min(dated, found.get(key, dated))
        return {key: dated.partition(b"\t")[2] for key, dated in found.items()}

    def _append(self, file_name: str, key: str, answer: bytes) -> None:
        if self.folder:
            entry = b"%s\t%020d\t%s" % (key.encode(), time.time_ns(), answer)
            self.folder.mkdir(parents=True, exist_ok=True)
            with naming(self.folder), (self.folder / file_name).open("ab") as file:
                file.write(b"%s\t%s\n" % (entry, _checksum(entry)))


def _checksum(entry: bytes) -> bytes:
    return b"%08x" % zlib.crc32(entry)
