"""Builders that several test modules share."""

import json
from pathlib import Path

from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.items import Item
from proxygap.refine.source import Source

ROOT = Path(__file__).parents[1]
TINY_CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"


def item(*, source, summary, anchors=None):
    return Item(id="a", source=Source.parse(source), summary=summary, anchors=anchors)


def cluster(name, *documents):
    documents = documents or (f"The story of {name} is short.",)
    return Cluster(id=name, documents=documents, reference=None, source_hash=Source(documents).hash)


def write_jsonl(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]
