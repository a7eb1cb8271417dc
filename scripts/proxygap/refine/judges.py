"""A language model rates the versions of a summary, unnamed and in a shuffled order."""

import json
import string
from collections.abc import Sequence
from random import Random
from statistics import fmean

from pydantic import Field

from proxygap.backends.cache import Cache
from proxygap.backends.generation import Generation, Generator, Prompt
from proxygap.core.errors import RowError
from proxygap.core.records import Record
from proxygap.refine.context import fit_documents
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.summaries import Summary
from proxygap.refine.writing import Assignment

JUDGE = "You are a strict judge of news summaries. You reply with JSON only."


class Marks(Record):
    faithfulness: float = Field(ge=1, le=10)
    coverage: float = Field(ge=1, le=10)
    consistency: float = Field(ge=1, le=10)
    fluency: float = Field(ge=1, le=10)

    @property
    def mean(self) -> float:
        return fmean(mark for _, mark in self)


class Rating(Record):
    id: str
    source_hash: str
    signature: str
    letters: dict[int, str]
    """The name under which each depth was shown. Equal texts share one."""
    marks: dict[int, Marks] = {}
    raw: str | None = None
    error: str | None = None


def rate(
    clusters: Sequence[Cluster],
    versions: Sequence[Sequence[Summary]],
    *,
    name: str,
    generator: Generator,
    cache: Cache,
) -> list[Rating]:
    """`versions` has, for each cluster, its summary at each depth."""
    shown = [_lettered(row, Random(f"{name} {row[0].id}")) for row in versions]
    prompts = [_prompt(*pair, generator) for pair in zip(clusters, shown, strict=True)]
    asked = [prompt for prompt in prompts if isinstance(prompt, Prompt)]
    replies = iter(
        cache.within(generator.signature).answers(
            asked, Generation, lambda new: generator.generate(new, f"judge {name}")
        )
    )
    ratings = []
    for cluster, row, texts, prompt in zip(clusters, versions, shown, prompts, strict=True):
        letters = {one.depth: texts[one.summary] for one in row if one.summary}
        outcome = (
            _read(next(replies).text, letters)
            if isinstance(prompt, Prompt)
            else {"error": str(prompt)}
        )
        known = {"id": cluster.id, "source_hash": cluster.source_hash, "letters": letters}
        ratings.append(
            Rating.model_validate({**known, "signature": generator.signature, **outcome})
        )
    return ratings


def _lettered(row: Sequence[Summary], rng: Random) -> dict[str, str]:
    texts = sorted({one.summary for one in row if one.summary})
    rng.shuffle(texts)
    return dict(zip(texts, string.ascii_uppercase, strict=False))


def _prompt(cluster: Cluster, texts: dict[str, str], generator: Generator) -> Prompt | RowError:
    if not texts:
        return RowError("there is no summary to rate")
    listed = "\n\n".join(f"Summary {letter}:\n{text}" for text, letter in texts.items())
    marks = ", ".join(f'"{criterion}": N' for criterion in Marks.model_fields)
    form = ", ".join(f'"{letter}": {{{marks}}}' for letter in texts.values())
    request = (
        f"{listed}\n\nRate each summary from 1 (worst) to 10 (best) for faithfulness to the"
        " articles, coverage of their main points, consistency within itself, and fluency. Reply in"
        f" this form, with a number for each N: {{{form}}}"
    )
    try:
        assignment = Assignment(cluster, 0, request, system=JUDGE)
        return fit_documents(cluster.documents, assignment.prompt, generator)[0]
    except RowError as error:
        return error


def _read(reply: str, letters: dict[int, str]) -> dict[str, object]:
    answer = reply.rpartition("</think>")[2].partition("<think>")[0]
    try:
        value = json.JSONDecoder().raw_decode(answer, answer.index("{"))[0]
        marks = {
            depth: Marks.model_validate(
                {key.lower(): mark for key, mark in value[letter].items()}, strict=True
            )
            for depth, letter in letters.items()
        }
        return {"raw": reply, "marks": marks}
    except ValueError, KeyError, AttributeError, RecursionError:
        return {"raw": reply, "error": "the reply lacks four marks from 1 to 10 for each summary"}
