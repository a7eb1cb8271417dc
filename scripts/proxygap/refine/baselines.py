"""An outside summariser's summaries, as records of depth 0."""

from collections.abc import Iterator, Sequence

from proxygap.backends.cache import Cache
from proxygap.backends.summariser import Summariser
from proxygap.core.rows import has_words
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.summaries import Cut, Summary


def baseline(clusters: Sequence[Cluster], summariser: Summariser, cache: Cache) -> list[Summary]:
    texts = [summariser.separator.join(cluster.documents) for cluster in clusters]
    return [
        Summary(
            id=cluster.id,
            depth=0,
            source_hash=cluster.source_hash,
            summary=one.text if has_words(one.text) else None,
            error=None if has_words(one.text) else "the model wrote no summary",
            raw=one.text,
            cuts=list(_cuts(cluster, one.characters_read, len(summariser.separator))),
            signature=summariser.signature,
        )
        for cluster, one in zip(clusters, summariser.summarise(texts, cache), strict=True)
    ]


def _cuts(cluster: Cluster, read: int, gap: int) -> Iterator[Cut]:
    for index, document in enumerate(cluster.documents):
        if read < len(document.rstrip()):
            yield Cut(document=index, kept_characters=max(read, 0), characters=len(document))
        read -= len(document) + gap
