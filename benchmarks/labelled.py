"""RAGTruth's sentences and WiCE's claims, with their annotators' labels, halved by source."""

import json
import zlib
from pathlib import Path
from typing import Literal, NamedTuple

from proxygap.refine.items import Item
from proxygap.refine.sentences import split_sentences
from proxygap.refine.source import Source

Half = Literal["fit", "report"]


class Labelled(NamedTuple):
    item: Item
    supported: list[bool]
    """For each sentence. A WiCE claim has one label, however it is split."""


def read_labelled(folder: Path, half: Half) -> dict[str, list[Labelled]]:
    found: dict[str, list[Labelled]] = {"ragtruth": [], "wice": []}
    for name, kept in found.items():
        for row in map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines()):
            if zlib.crc32(row["source"].encode()) % 2 != (half == "report"):
                continue
            item = Item(id=row["id"], source=Source((row["source"],)), summary=row["summary"])
            if name == "wice":
                kept.append(Labelled(item, [row["label"] == "supported"]))
            elif spans := row["unsupported"]:
                labels = [
                    not any(span["start"] < one.end and span["end"] > one.start for span in spans)
                    for one in split_sentences(item.summary)
                ]
                kept.append(Labelled(item, labels))
    return found
