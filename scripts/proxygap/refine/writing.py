"""Have a generator write summaries, and note what is wrong with each reply."""

from collections.abc import Sequence
from dataclasses import dataclass

from proxygap.backends.cache import Cache
from proxygap.backends.generation import Generation, Generator, Prompt
from proxygap.core.errors import RowError
from proxygap.core.rows import has_words
from proxygap.refine.context import fit_documents
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.replies import is_looping, strip_chatter
from proxygap.refine.summaries import Cut, Issue, Summary

# The role follows the sources, so that a draft and its revisions share the reading of them.
SYSTEM = "You write and edit faithful summaries of news articles."


@dataclass(frozen=True)
class Assignment:
    cluster: Cluster
    depth: int
    request: str
    """What follows the sources in the user's turn."""
    previous: str | None = None
    flags: tuple[str, ...] = ()
    system: str = SYSTEM

    def prompt(self, documents: Sequence[str]) -> Prompt:
        articles = (f"Article {number}:\n{text}" for number, text in enumerate(documents, 1))
        return Prompt(self.system, "\n\n".join([*articles, self.request]))

    def outline(self) -> Prompt:
        count = len(self.cluster.documents)
        return self.prompt([f"{{document {number + 1}}}" for number in range(count)])


def length_request(sentences: int | None) -> str:
    # Small models keep to a number of sentences far better than to a number of words.
    return f"in at most {sentences} sentences" if sentences else "in detail, in plain prose"


def write_summaries(
    assignments: Sequence[Assignment], *, generator: Generator, cache: Cache, label: str
) -> list[Summary]:
    fitted = [_fit(assignment, generator) for assignment in assignments]
    prompts = [fit[0] for fit in fitted if not isinstance(fit, RowError)]
    signature = generator.signature
    replies = iter(
        cache.within(signature).answers(
            prompts, Generation, lambda new: generator.generate(new, label)
        )
    )
    return [
        Summary.model_validate(
            {
                "id": assignment.cluster.id,
                "depth": assignment.depth,
                "source_hash": assignment.cluster.source_hash,
                "prompt": assignment.outline()._asdict(),
                "flags": assignment.flags,
                "signature": signature,
                **(
                    {"error": str(fit)}
                    if isinstance(fit, RowError)
                    else {"cuts": fit[1], **read_reply(next(replies), assignment.previous)}
                ),
            }
        )
        for assignment, fit in zip(assignments, fitted, strict=True)
    ]


def _fit(assignment: Assignment, generator: Generator) -> tuple[Prompt, list[Cut]] | RowError:
    try:
        return fit_documents(assignment.cluster.documents, assignment.prompt, generator)
    except RowError as error:
        return error


def read_reply(reply: Generation, previous: str | None) -> dict[str, object]:
    """The fields of `Summary` that follow from a reply."""
    text = strip_chatter(reply.text)
    found: dict[Issue, bool] = {
        "empty": not has_words(text),
        "looping": is_looping(text),
        "cut_off": not reply.finished,
        "unchanged": previous is not None and text.split() == previous.split(),
        "chatter": text != reply.text.strip(),
    }
    outcome = {"error": "the model wrote no summary"} if found["empty"] else {"summary": text}
    return {
        "raw": reply.text,
        "issues": [issue for issue, seen in found.items() if seen],
        **outcome,
    }
