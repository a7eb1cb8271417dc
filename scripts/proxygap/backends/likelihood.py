"""The mean log-probability that a sequence-to-sequence model gives one text after another."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings, locate
from proxygap.core.progress import Progress
from proxygap.core.records import Record


class Continuation(NamedTuple):
    given: str
    target: str


class Likelihood(Record):
    """What was read is in characters."""

    mean_log_probability: float
    given_read: int
    target_read: int


def likelihoods(
    questions: Sequence[Continuation],
    *,
    settings: ModelSettings,
    max_tokens: int,
    cache: Cache,
    label: str,
) -> list[Likelihood]:
    checkpoint = locate(settings.model)

    def compute(new: list[Continuation]) -> Iterator[tuple[int, Likelihood]]:
        from proxygap.backends.seq2seq import load_seq2seq

        model = load_seq2seq(checkpoint, settings.precision, max_tokens)
        progress = Progress(label, len(new), "summaries")
        order = sorted(range(len(new)), key=lambda index: new[index].given)
        for given, group in groupby(order, key=lambda index: new[index].given):
            encoded = model.encode(given)
            for index in group:
                yield index, model.likelihood(encoded, new[index].target)
                progress.advance()

    scope = cache.within(str(checkpoint), settings.precision, max_tokens)
    return scope.answers(questions, Likelihood, compute)
