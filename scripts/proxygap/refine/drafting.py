"""The first summary of each cluster."""

from collections.abc import Sequence

from proxygap.backends.cache import Cache
from proxygap.backends.generation import Generator
from proxygap.refine.anchors import Anchors
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.joining import join
from proxygap.refine.summaries import Summary
from proxygap.refine.writing import Assignment, length_request, write_summaries


def draft(
    clusters: Sequence[Cluster],
    anchors: Sequence[Anchors],
    *,
    sentences: int | None,
    generator: Generator,
    cache: Cache,
) -> list[Summary]:
    assignments = [
        Assignment(cluster, depth=0, request=_request(found.anchors, sentences))
        for cluster, found in zip(clusters, join(clusters, anchors, "anchors"), strict=True)
    ]
    return write_summaries(assignments, generator=generator, cache=cache, label="draft")


def _request(anchors: Sequence[str], sentences: int | None) -> str:
    mention = f"The story is about {'; '.join(anchors)}. Mention them as you tell it.\n\n"
    return (
        f"{mention if anchors else ''}As a journalist, summarize the articles above"
        f" {length_request(sentences)}."
        " State only facts from the articles. Reply with the summary only."
    )
