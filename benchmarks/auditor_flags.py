"""False flags of `evidence` and `truncated` on Multi-News summaries with planted errors, and speed.

python benchmarks/auditor_flags.py DATA flags|speed [CACHE]
"""

import json
import sys
import time
from pathlib import Path
from random import Random
from typing import Any

from proxygap.api.choice import Choice
from proxygap.backends.cache import Cache
from proxygap.backends.pair_models import NliModel
from proxygap.core.process import tune_process
from proxygap.plan import catalog
from proxygap.plan.model_sets import FEVER_LARGE
from proxygap.refine.items import Item
from proxygap.refine.planting import PLANTERS
from proxygap.refine.sentences import split_sentences
from proxygap.refine.source import Source

CLUSTERS, SENTENCES_EACH = 60, 3
TIMED_CLUSTERS = 3
LAST_FACT = "The harbour master of Tromsdal was fined 4,700 kroner for mooring a llama barge."


def rows(name: str) -> list[Any]:
    return list(map(json.loads, Path(sys.argv[1], f"{name}.jsonl").read_bytes().splitlines()))


def spoilt(row: Any) -> tuple[Item, list[bool]]:
    """A run of sentences from a model's summary, one of them with an error."""
    rng = Random(row["source"])
    texts = [one.text for one in split_sentences(row["base"]) if one.text.endswith((".", '."'))]
    start = rng.randrange(max(len(texts) - SENTENCES_EACH, 0) + 1)
    texts = texts[start : start + SENTENCES_EACH]
    at = rng.randrange(len(texts))
    planted = (plant(texts[at], rng) for plant in rng.sample([*PLANTERS.values()], len(PLANTERS)))
    texts[at] = wrong = next(filter(None, planted), f"It is false that {texts[at]}")
    item = Item(id=0, source=Source((row["source"],)), summary="\n\n".join(texts))
    return item, [one.text in wrong for one in split_sentences(item.summary)]


def flags() -> None:
    items, labels = zip(*map(spoilt, rows("anchorsum-published")[:CLUSTERS]), strict=True)
    is_planted = [label for several in labels for label in several]
    found = {}
    for name in ("truncated", "evidence"):
        folder = Path(sys.argv[3]) if sys.argv[3:] else None
        part, cache = Choice(name, None, "large", None, folder).resolve(catalog.AUDITORS)
        audits = part.build().audit(items=items, cache=cache)
        pairs = list(zip((s for one in audits for s in one.sentences), is_planted, strict=True))
        found[name] = [[one for one, label in pairs if label == kind] for kind in (True, False)]
        caught, false = (sum(one.flagged for one in several) for several in found[name])
        print(f"{name}: flags {caught} of {sum(is_planted)} planted, and {false} of", end=" ")
        print(f"{is_planted.count(False)} others")
    for giver in found:
        caught = sum(one.flagged for one in found[giver][0])
        for name, (planted, others) in found.items():
            threshold = sorted(one.support for one in planted)[caught - 1]
            false = sum(one.support <= threshold for one in others)
            print(f"With a threshold that catches {caught}, {name} flags {false} others")


def timed(auditor: Any, items: list[Item]) -> tuple[Any, float, float]:
    """Its audits, its seconds, and those of them that the model took."""
    score, in_model = NliModel.score, []

    def scoring(*arguments: Any) -> Any:
        started = time.perf_counter()
        scores = score(*arguments)
        in_model.append(time.perf_counter() - started)
        return scores

    NliModel.score, started = scoring, time.perf_counter()
    audits = auditor.audit(items=items, cache=Cache())
    NliModel.score = score
    return audits, time.perf_counter() - started, sum(in_model)


def speed() -> None:
    def item(row: Any, ending: str = "") -> Item:
        source = Source((f"{row['document']} {ending}",))
        return Item(id=0, source=source, summary=f"{row['summary']} {ending}")

    items = [item(row) for row in Random(0).sample(rows("multinews"), TIMED_CLUSTERS)]
    count = sum(len(split_sentences(one.summary)) for one in items)
    for name in ("truncated", "evidence"):
        part, _ = Choice(name, FEVER_LARGE, "large", None, None).resolve(catalog.AUDITORS)
        auditor = part.build()
        timed(auditor, [Item(id=0, source=Source(("It loads.",)), summary="It loads.")])
        _, seconds, in_model = timed(auditor, items)
        print(
            f"{name}: {count} sentences in {seconds:.1f} s, {in_model / count:.2f} s of model each"
        )
    longest = max(rows("multinews-awkward"), key=lambda row: len(row["document"]))
    (audit,), seconds, in_model = timed(auditor, [huge := item(longest, LAST_FACT)])
    last = audit.sentences[-1]
    print(
        f"The longest cluster: {len(audit.sentences)} sentences in {seconds:.1f} s,"
        f" {in_model / len(audit.sentences):.2f} s of model each. Its last fact has support"
        f" {last.support}, at character {last.evidence[0].start:,} of {len(huge.source.text):,}"
    )


if __name__ == "__main__":
    tune_process()
    {"flags": flags, "speed": speed}[sys.argv[2]]()
