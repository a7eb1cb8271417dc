"""Match each token of a text with the nearest of another, as BERTScore does."""

from collections.abc import Iterator, Sequence
from statistics import harmonic_mean

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings, locate
from proxygap.core.errors import InputError
from proxygap.core.progress import Progress
from proxygap.core.records import Record


class Match(Record):
    f1: float
    characters_read: int
    """Of the first text."""


def match_tokens(
    pairs: Sequence[tuple[str, str]], *, settings: ModelSettings, layer: int, cache: Cache
) -> list[Match]:
    checkpoint = locate(settings.model)

    def compute(new: list[tuple[str, str]]) -> Iterator[tuple[int, Match]]:
        from proxygap.backends.encoder import load_encoder

        encoder = load_encoder(checkpoint, settings.precision)
        if layer > (layers := encoder.model.config.num_hidden_layers):
            raise InputError(f"{checkpoint.name} has {layers} layers, so set `layer` to fewer")
        progress = Progress("bertscore", len(new), "summaries")
        for index, pair in enumerate(new):
            (first, read), (second, _) = (encoder.tokens(text, layer) for text in pair)
            cosines = first @ second.T
            # The opening and closing tokens can be matched with, and are not counted themselves.
            both = [max(cosines.amax(side)[1:-1].mean().item(), 0) for side in (0, 1)]
            yield index, Match(f1=round(harmonic_mean(both), 6), characters_read=read)
            progress.advance()

    return cache.within(str(checkpoint), settings.precision, layer).answers(pairs, Match, compute)
