"""The passages nearest in meaning to a sentence, by a sentence encoder's cosine."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import locate
from proxygap.core.hashing import digest
from proxygap.core.progress import Progress
from proxygap.core.records import Record

NEAREST = 8


class Search(NamedTuple):
    passages: Sequence[str]
    queries: Sequence[str]


class Neighbours(Record):
    """The nearest first."""

    indices: list[int]
    cosines: list[float]


def nearest(
    searches: Sequence[Search], *, model: str, precision: str, cache: Cache
) -> list[list[Neighbours]]:
    checkpoint = locate(model)
    keys = [digest(search.passages) for search in searches]
    passages = {key: search.passages for key, search in zip(keys, searches, strict=True)}

    def compute(new: list[tuple[str, str]]) -> Iterator[tuple[int, Neighbours]]:
        from proxygap.backends.encoder import load_encoder

        encoder = load_encoder(checkpoint, precision)
        progress = Progress("retrieval", len(new), "sentences")
        for key, group in groupby(
            sorted(range(len(new)), key=new.__getitem__), lambda at: new[at][0]
        ):
            asked = list(group)
            cosines = encoder.embed([new[at][1] for at in asked]) @ encoder.embed(passages[key]).T
            best = cosines.sort(descending=True, stable=True)
            for at, values, indices in zip(asked, *(one[:, :NEAREST] for one in best), strict=True):
                rounded = [round(value, 4) for value in values.tolist()]
                yield at, Neighbours(indices=indices.tolist(), cosines=rounded)
            progress.advance(len(asked))

    questions = [
        (key, query) for key, one in zip(keys, searches, strict=True) for query in one.queries
    ]
    answers = iter(cache.within(str(checkpoint), precision).answers(questions, Neighbours, compute))
    return [[next(answers) for _ in search.queries] for search in searches]
