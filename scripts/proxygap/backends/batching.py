"""Batches of inputs of like length."""

from collections.abc import Iterator, Sequence

# Attention pays for padding, so a much shorter input starts a new batch.
MIN_SHARE_OF_LONGEST = 0.7


def batches_by_length(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Indices, longest first, so that a lack of memory shows at once. Padding counts as tokens."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch:
            longest = lengths[batch[0]]
            full = longest * (len(batch) + 1) > max_tokens
            if full or lengths[index] < MIN_SHARE_OF_LONGEST * longest:
                yield batch
                batch = []
        batch.append(index)
    if batch:
        yield batch
