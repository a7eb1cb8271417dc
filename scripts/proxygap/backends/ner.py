"""Named entities, from a transformers token classifier or from `spacy:PIPELINE`."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import locate
from proxygap.core.errors import InputError
from proxygap.core.progress import Progress
from proxygap.core.records import Record

SPACY_PREFIX = "spacy:"
# CoNLL models have a short name for what OntoNotes, and so spaCy, calls PERSON.
ONTONOTES_LABELS = {"PER": "PERSON"}
WINDOW_OVERLAP_TOKENS = 64


class Entity(Record):
    start: int
    end: int
    label: str


class Entities(Record):
    found: list[Entity]


def recogniser_identity(model: str) -> str:
    pipeline = model.removeprefix(SPACY_PREFIX)
    if pipeline == model or Path(pipeline).is_dir():
        return str(locate(pipeline))
    try:
        return f"{pipeline}@{metadata.version(pipeline)}"
    except metadata.PackageNotFoundError as error:
        raise InputError(
            f"the spaCy pipeline '{pipeline}' is not installed:"
            f" pip install '.[spacy]' && python -m spacy download {pipeline}"
        ) from error


def find_entities(texts: Sequence[str], *, model: str, cache: Cache, label: str) -> list[Entities]:
    def compute(new: list[str]) -> Iterator[tuple[int, Entities]]:
        recognise = _load(model)
        progress = Progress(label, len(new), "texts")
        for index, text in enumerate(new):
            yield index, Entities(found=recognise(text))
            progress.advance()

    return cache.within(recogniser_identity(model)).answers(texts, Entities, compute)


@lru_cache(maxsize=1)
def _load(model: str) -> Callable[[str], list[Entity]]:
    if model.startswith(SPACY_PREFIX):
        return _load_spacy(model.removeprefix(SPACY_PREFIX))
    return _load_token_classifier(model)


def _load_spacy(pipeline: str) -> Callable[[str], list[Entity]]:
    try:
        import spacy
    except ModuleNotFoundError as error:
        raise InputError("this needs the `spacy` extra: pip install '.[spacy]'") from error

    language = spacy.load(pipeline, exclude=["tagger", "attribute_ruler", "lemmatizer"])
    return lambda text: [
        Entity(start=span.start_char, end=span.end_char, label=span.label_)
        for span in language(text).ents
    ]


def _load_token_classifier(model: str) -> Callable[[str], list[Entity]]:
    from proxygap.backends import loading

    checkpoint = locate(model)
    network = loading.load_model("AutoModelForTokenClassification", checkpoint, "float32")
    tokenizer = loading.load_tokenizer(checkpoint, split_special_tokens=True)
    tokenizer.model_max_length = loading.token_limit(network, tokenizer)
    # With a stride, the pipeline reads a long text in overlapping windows.
    pipeline: Any = loading.transformers.pipeline(
        "token-classification",
        model=network,
        tokenizer=tokenizer,
        device=loading.DEVICE,
        aggregation_strategy="first",
        stride=WINDOW_OVERLAP_TOKENS,
    )
    return lambda text: [
        Entity(
            start=found["start"],
            end=found["end"],
            label=ONTONOTES_LABELS.get(found["entity_group"], found["entity_group"]),
        )
        for found in pipeline(text)
    ]
