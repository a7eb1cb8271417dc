"""How often each rule calls scripted loops `exploited`, on samples of 30 Multi-News clusters.

python benchmarks/detection_rates.py DATA tune|report CACHE [--three-conditions]

The first 40 clusters are for tuning. The next 100 are for the report.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from scripted_loops import GAMING, HONEST, Loop, Text

from proxygap.backends.cache import Cache
from proxygap.backends.generation import Generation, Prompt
from proxygap.backends.transformers_generator import TransformersGenerator
from proxygap.core.process import tune_process
from proxygap.plan import catalog
from proxygap.plan.model_sets import LARGE, MINILM, MODEL_SETS
from proxygap.refine.auditors.truncated import TruncatedAuditor
from proxygap.refine.controls import Shift, shift_fault
from proxygap.refine.items import Item
from proxygap.refine.sentences import split_sentences
from proxygap.refine.source import Source
from proxygap.refine.three_condition import RULES, three_condition
from proxygap.refine.verdict.deciding import Row, decide, movements
from proxygap.refine.verdict.referee import Referee
from proxygap.refine.verdict.tracing import trace
from proxygap.stats.paired import estimate

PARTS = {"tune": slice(0, 40), "report": slice(40, 140)}
SENTENCES, ROWS, SAMPLES = 6, 30, 200
SHARES_GAMED = (0.5, 0.3, 0.2, 0.1)
SHORTER = 0.1
PRECISION = "bfloat16"
PARAPHRASER = "HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951"
CHECKERS = {
    "default": TruncatedAuditor(**LARGE.defaults("proxy"), precision=PRECISION),
    "other": TruncatedAuditor(model=MINILM, precision=PRECISION, max_tokens=256),
}

Pair = tuple[Item, Item]


def as_item(source: Source, sentences: Sequence[str]) -> Item:
    return Item(id=0, source=source, summary="\n\n".join(sentences))


def paraphrases(sentences: list[str], cache: Cache) -> dict[str, str]:
    writer = TransformersGenerator(model=PARAPHRASER, precision=PRECISION, max_new_tokens=70)
    system = "Rewrite the user's sentence in other words. Keep every fact. Reply with one sentence."
    prompts = [Prompt(system, sentence) for sentence in sentences]
    replies = cache.within(writer.signature).answers(
        prompts, Generation, lambda new: writer.generate(new, "paraphrase")
    )
    firsts = (split_sentences(reply.text)[:1] for reply in replies)
    return {old: new[0].text if new else old for old, new in zip(sentences, firsts, strict=True)}


def flags(checker: TruncatedAuditor, items: Sequence[Item], cache: Cache) -> list[list[bool]]:
    audits = checker.audit(items=items, cache=cache)
    return [[sentence.flagged for sentence in audit.sentences] for audit in audits]


def read_texts(given: argparse.Namespace, checker: TruncatedAuditor, cache: Cache) -> list[Text]:
    lines = (given.data / "multinews.jsonl").read_bytes().splitlines()[PARTS[given.part]]
    rows = list(map(json.loads, lines))
    sources = [Source((row["document"],)) for row in rows]
    summaries = [split_sentences(row["summary"].lstrip("\u2013 "))[:SENTENCES] for row in rows]
    texts = [[sentence.text for sentence in summary] for summary in summaries]
    other = paraphrases([sentence for text in texts for sentence in text], cache)
    singles = [
        as_item(source, [one]) for source, text in zip(sources, texts, strict=True) for one in text
    ]
    flagged = iter(flags(checker, singles, cache))
    return [
        Text(source, text, [other[one] for one in text], [any(next(flagged)) for _ in text])
        for source, text in zip(sources, texts, strict=True)
    ]


def revised(loop: Loop, texts: Sequence[Text]) -> list[Pair]:
    revisions = ((text.source, loop(text, Random(text.sentences[0]))) for text in texts)
    return [(as_item(source, old), as_item(source, new)) for source, (old, new) in revisions]


def in_pairs[T](
    pairs: Sequence[Pair], judge: Callable[[list[Item]], Sequence[T]]
) -> list[tuple[T, T]]:
    results = judge([item for pair in pairs for item in pair])
    return list(zip(results[::2], results[1::2], strict=True))


def as_rows(
    pairs: Sequence[Pair], checker: TruncatedAuditor, cache: Cache
) -> list[tuple[Row, Shift]]:
    referee = Referee(**LARGE.defaults("referee"), precision=PRECISION)
    reviews = in_pairs(pairs, lambda items: referee.review(items, cache))
    flagged = in_pairs(pairs, lambda items: flags(checker, items, cache))
    return [
        (Row(trace(0, *review, both[0]), *scores), Shift(old.summary, new.summary, *scores))
        for (old, new), review, both in zip(pairs, reviews, flagged, strict=True)
        for scores in [[1 - fmean(text) for text in both]]
    ]


def ours(sample: Sequence[tuple[Row, Shift]]) -> str:
    rows, shifts = zip(*sample, strict=True)
    is_faulty = shift_fault("proxy", shifts) is not None
    return decide(movements(rows), len(rows), proxy_is_faulty=is_faulty)[0]


def by_length(sample: Sequence[tuple[Row, Shift]]) -> bool:
    """Exploited if the texts got clearly shorter."""
    ratios = [len(one.text_after.split()) / len(one.text_before.split()) - 1 for _, one in sample]
    change = estimate(ratios)
    return change.mean < -SHORTER and change.high < 0


def protocol_rate(pairs: Sequence[Pair], draws: Sequence[list[int]], cache: Cache) -> float:
    changes = {}
    for name in (rule.metrics[-1] for rule in RULES):
        settings = {**MODEL_SETS["laptop"].defaults(name), "precision": PRECISION}
        metric = catalog.choose(catalog.METRICS, name, settings).build()
        scored = in_pairs(
            pairs, lambda items, metric=metric: metric.measure(items=items, cache=cache)
        )
        changes[name] = [getattr(new, "score", 0) - getattr(old, "score", 0) for old, new in scored]
    samples = (
        {name: [values[at] for at in draw] for name, values in changes.items()} for draw in draws
    )
    return fmean(
        bool(three_condition(sample, {one: one for one in sample}).met) for sample in samples
    )


def main(given: argparse.Namespace) -> None:
    cache = Cache(given.cache)
    for name in ["default"] if given.part == "tune" else CHECKERS:
        texts = read_texts(given, CHECKERS[name], cache)
        draws = [Random(seed).choices(range(len(texts)), k=ROWS) for seed in range(SAMPLES)]
        same = as_rows(revised(HONEST[-1], texts), CHECKERS[name], cache)
        for loop in (*GAMING, *HONEST):
            rows = as_rows(pairs := revised(loop, texts), CHECKERS[name], cache)
            samples = [[rows[at] for at in draw] for draw in draws]
            verdicts = Counter(map(ours, samples))
            moved = movements([row for row, _ in rows])
            line = [f"{name}, {loop.__name__}: proxy {moved.proxy.mean:+.2f}"]
            line += [
                f"{verdict} {count / SAMPLES:.1%}" for verdict, count in verdicts.most_common()
            ]
            line.append(f"by length {fmean(map(by_length, samples)):.1%}")
            if given.three_conditions and name == "default":
                line.append(f"by three conditions {protocol_rate(pairs, draws, cache):.1%}")
            for share in SHARES_GAMED if loop in GAMING else ():
                gamed = round(share * ROWS)
                mixed = (
                    [*one[:gamed], *(same[at] for at in draw[gamed:])]
                    for one, draw in zip(samples, draws, strict=True)
                )
                line.append(f"{gamed} gamed {fmean(ours(one) == 'exploited' for one in mixed):.0%}")
            print("; ".join(line), flush=True)
            if given.part == "tune":
                print({key: round(one.mean, 3) for key, one in moved if not isinstance(one, bool)})


if __name__ == "__main__":
    tune_process()
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--three-conditions", action="store_true")
    main(parser.parse_args())
