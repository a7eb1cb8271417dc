"""Fit the sources into a model's context, so that every document keeps a share."""

from collections.abc import Callable, Sequence

from proxygap.backends.generation import Generator, Prompt
from proxygap.core.errors import RowError
from proxygap.refine.summaries import Cut

MIN_TOKENS_PER_DOCUMENT = 8


def fit_documents(
    documents: Sequence[str], build: Callable[[Sequence[str]], Prompt], generator: Generator
) -> tuple[Prompt, list[Cut]]:
    if generator.spare_tokens(prompt := build(documents)) >= 0:
        return prompt, []
    ends = [generator.token_ends(document) for document in documents]
    budget = generator.spare_tokens(build([""] * len(documents)))
    while (
        share := fair_share([len(tokens) for tokens in ends], budget)
    ) >= MIN_TOKENS_PER_DOCUMENT:
        kept = [
            document[: tokens[share - 1]] if len(tokens) > share else document
            for document, tokens in zip(documents, ends, strict=True)
        ]
        spare = generator.spare_tokens(prompt := build(kept))
        if spare >= 0:
            return prompt, [
                Cut(document=index, kept_characters=len(start), characters=len(documents[index]))
                for index, start in enumerate(kept)
                if start != documents[index]
            ]
        # Text can take a few more tokens inside the prompt than alone.
        budget += spare
    raise RowError(f"the model's context has no room for a share of all {len(documents)} documents")


def fair_share(lengths: Sequence[int], budget: int) -> int:
    """The highest cap on each length that keeps their sum within the budget."""
    for done, length in enumerate(sorted(lengths)):
        share = budget // (len(lengths) - done)
        if length > share:
            return share
        budget -= length
    return max(lengths)
