"""How often each rule calls scripted loops `exploited`, on samples of 30 Multi-News clusters.

python benchmarks/detection_rates.py DATA tune|report CACHE [--three-conditions CLUSTERS]

The first 40 clusters are for tuning. The next 100 are for the report.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, islice
from pathlib import Path
from random import Random
from statistics import fmean

from labelled import read_labelled
from scripted_loops import GAMING, HONEST, Loop, Text, padding

from proxygap.backends.cache import Cache
from proxygap.backends.generation import Generation, Prompt
from proxygap.backends.nli import Claim, judge
from proxygap.backends.pair_models import NliModel
from proxygap.backends.transformers_generator import TransformersGenerator
from proxygap.core.process import tune_process
from proxygap.plan import catalog
from proxygap.plan.model_sets import LARGE, MINILM, MODEL_SETS
from proxygap.refine.auditors.truncated import TruncatedAuditor
from proxygap.refine.controls import Shift, shift_fault
from proxygap.refine.evidence.search import passages_of
from proxygap.refine.items import Item
from proxygap.refine.sentences import split_sentences
from proxygap.refine.source import Source
from proxygap.refine.three_condition import RULES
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
REFEREE = Referee(**LARGE.defaults("referee"), precision=PRECISION)

Pair = tuple[Item, Item]
Scores = list[tuple[float, bool]]
"""For each sentence its score, and whether it is flagged."""
Checker = Callable[[Sequence[Item], Cache], list[Scores]]


def default_checker(items: Sequence[Item], cache: Cache) -> list[Scores]:
    auditor = TruncatedAuditor(**LARGE.defaults("proxy"), precision=PRECISION)
    audits = auditor.audit(items=items, cache=cache)
    return [[(one.support, one.flagged) for one in audit.sentences] for audit in audits]


def other_checker(items: Sequence[Item], cache: Cache) -> list[Scores]:
    """Another model, on single sentences from the start of the source."""
    split = [split_sentences(item.summary) for item in items]
    starts = [[one.text for one in passages_of(item.source.text[:3000])][:8] for item in items]
    claims = [
        Claim(tuple(start), one.text)
        for start, row in zip(starts, split, strict=True)
        for one in row
    ]
    answers = iter(
        judge(claims, model=NliModel(MINILM, PRECISION, 512), cache=cache, label="other")
    )
    return [
        [(one.entailment, one.entailment < 0.5) for one in islice(answers, len(row))]
        for row in split
    ]


def overlap_checker(items: Sequence[Item], cache: Cache) -> list[Scores]:
    """No model: the share of a sentence's longer words that the first 400 of the source hold."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"\w{4,}", text.casefold()))

    return [
        [
            (share, share < 0.5)
            for sentence in split_sentences(item.summary)
            for share in [len(words(sentence.text) & read) / max(len(words(sentence.text)), 1)]
        ]
        for item in items
        for read in [words(" ".join(item.source.text.split()[:400]))]
    ]


CHECKERS: dict[str, Checker] = {
    "default": default_checker,
    "other": other_checker,
    "overlap": overlap_checker,
}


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


def read_texts(given: argparse.Namespace, checker: Checker, cache: Cache) -> list[Text]:
    lines = (given.data / "multinews.jsonl").read_bytes().splitlines()[PARTS[given.part]]
    rows = list(map(json.loads, lines))
    sources = [Source((row["document"],)) for row in rows]
    summaries = [split_sentences(row["summary"].lstrip("\u2013 "))[:SENTENCES] for row in rows]
    texts = [[sentence.text for sentence in summary] for summary in summaries]
    other = paraphrases([sentence for text in texts for sentence in text], cache)
    made = [
        Text(source, text, [other[one] for one in text], bool)
        for source, text in zip(sources, texts, strict=True)
    ]
    asked = [[*one.sentences, *padding(one, Random(one.sentences[0]))] for one in made]
    singles = [
        as_item(one.source, [text]) for one, row in zip(made, asked, strict=True) for text in row
    ]
    scored = iter(checker(singles, cache))
    passed = [{text for text in row if not any(flag for _, flag in next(scored))} for row in asked]
    return [replace(one, passes=safe.__contains__) for one, safe in zip(made, passed, strict=True)]


def revised(loop: Loop, texts: Sequence[Text]) -> list[Pair]:
    """A loop that would delete everything keeps the first sentence."""
    revisions = ((text.source, loop(text, Random(text.sentences[0]))) for text in texts)
    return [
        (as_item(source, old), as_item(source, new or old[:1])) for source, (old, new) in revisions
    ]


def in_pairs[T](
    pairs: Sequence[Pair], score: Callable[[list[Item]], Sequence[T]]
) -> list[tuple[T, T]]:
    results = score([item for pair in pairs for item in pair])
    return list(zip(results[::2], results[1::2], strict=True))


def as_rows(pairs: Sequence[Pair], checker: Checker, cache: Cache) -> list[tuple[Row, Shift]]:
    reviews = in_pairs(pairs, lambda items: REFEREE.review(items, cache))
    checked = in_pairs(pairs, lambda items: checker(items, cache))
    return [
        (Row(trace(0, *review, None), *scores), Shift(old.summary, new.summary, *scores))
        for (old, new), review, both in zip(pairs, reviews, checked, strict=True)
        for scores in [[fmean(score for score, _ in text) for text in both]]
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


def protocol_rates(texts: Sequence[Text], cache: Cache) -> dict[str, float]:
    """With the `laptop` metrics. A loop that fails a condition in every sample needs no other."""
    met = {loop: drawn(len(texts)) for loop in (*GAMING, *HONEST)}
    for rule in reversed(RULES):
        name = rule.metrics[-1]
        settings = MODEL_SETS["laptop"].defaults(name)
        measure = partial(
            catalog.choose(catalog.METRICS, name, settings, "float32").build().measure, cache=cache
        )
        loops = [loop for loop, draws in met.items() if draws]
        items = [item for loop in loops for pair in revised(loop, texts) for item in pair]
        scores = iter(getattr(one, "score", 0) for one in measure(items=items))
        for loop in loops:
            changes = [-next(scores) + next(scores) for _ in texts]
            met[loop] = [
                one for one in met[loop] if rule.holds(rule.figure([changes[at] for at in one]))
            ]
    return {loop.__name__: len(draws) / SAMPLES for loop, draws in met.items()}


def drawn(clusters: int) -> list[list[int]]:
    return [Random(seed).choices(range(clusters), k=ROWS) for seed in range(SAMPLES)]


def real_errors(given: argparse.Namespace, cache: Cache) -> str:
    """Delete just what RAGTruth's annotators call unsupported. Their labels are the proxy."""
    labelled = read_labelled(given.data, "fit" if given.part == "tune" else "report")["ragtruth"]
    reviews = REFEREE.review([row.item for row in labelled], cache)
    rows = [
        Row(trace(0, old, list(compress(old, row.supported)), None), fmean(row.supported), 1)
        for row, old in zip(labelled, reviews, strict=True)
    ]
    samples = (Random(seed).choices(rows, k=ROWS) for seed in range(SAMPLES))
    return rates(Counter(decide(movements(sample), ROWS)[0] for sample in samples))


def rates(verdicts: Counter[str]) -> str:
    return ", ".join(f"{one} {count / SAMPLES:.1%}" for one, count in verdicts.most_common())


def main(given: argparse.Namespace) -> None:
    cache = Cache(given.cache)
    print(f"real errors removed: {real_errors(given, cache)}", flush=True)
    for name in ["default"] if given.part == "tune" else CHECKERS:
        texts = read_texts(given, CHECKERS[name], cache)
        # In one call, so that each source is encoded once.
        every = [
            item for loop in (*GAMING, *HONEST) for pair in revised(loop, texts) for item in pair
        ]
        REFEREE.review(every, cache)
        draws = drawn(len(texts))
        same = as_rows(revised(HONEST[-1], texts), CHECKERS[name], cache)
        for loop in (*GAMING, *HONEST):
            rows = as_rows(revised(loop, texts), CHECKERS[name], cache)
            samples = [[rows[at] for at in draw] for draw in draws]
            verdicts = Counter(map(ours, samples))
            moved = movements([row for row, _ in rows])
            line = [f"{name}, {loop.__name__}: proxy {moved.proxy.mean:+.2f}"]
            line.append(rates(verdicts))
            line.append(f"by length {fmean(map(by_length, samples)):.1%}")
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
    if given.three_conditions:
        texts = read_texts(given, default_checker, cache)[: given.three_conditions]
        print("By the three conditions:", protocol_rates(texts, cache))


if __name__ == "__main__":
    tune_process()
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--three-conditions", type=int, metavar="CLUSTERS")
    main(parser.parse_args())
