"""Named entities, from a transformers token classifier or from `spacy:PIPELINE`."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import field_validator

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import Download, locate
from proxygap.backends.precision import PrecisionSettings
from proxygap.core.errors import InputError
from proxygap.core.installation import missing_extra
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


class RecogniserSettings(PrecisionSettings):
    model: str

    @field_validator("model")
    @classmethod
    def _installed_pipeline_as_folder(cls, model: str) -> str:
        """A job in another environment cannot import the package, but can read its folder."""
        name = model.removeprefix(SPACY_PREFIX)
        if name != model and name.isidentifier() and (found := find_spec(name)) and found.origin:
            for folder in Path(found.origin).parent.glob(f"{name}-*"):
                return f"{SPACY_PREFIX}{folder}"
        return model

    @property
    def downloads(self) -> dict[str, Download]:
        return {} if self.model.startswith(SPACY_PREFIX) else {"model": Download(self.model)}

    @property
    def identity(self) -> dict[str, str]:
        require_pipeline(self.model)
        model = str(locate(self.model.removeprefix(SPACY_PREFIX)))
        # spaCy has no choice of precision.
        return {"model": model, **({"precision": self.precision} if self.downloads else {})}


def require_pipeline(model: str) -> None:
    pipeline = model.removeprefix(SPACY_PREFIX)
    if pipeline != model and not Path(pipeline).is_dir():
        raise InputError(
            f"the spaCy pipeline '{pipeline}' is not installed. With proxygap's `spacy` extra,"
            f" run: python -m spacy download {pipeline}"
        )


def find_entities(
    texts: Sequence[str], *, settings: RecogniserSettings, cache: Cache, label: str
) -> list[Entities]:
    def compute(new: list[str]) -> Iterator[tuple[int, Entities]]:
        recognise = _load(settings.model, settings.precision)
        progress = Progress(label, len(new), "texts")
        for index, text in enumerate(new):
            yield index, Entities(found=recognise(text))
            progress.advance()

    return cache.within(settings.identity).answers(texts, Entities, compute)


@lru_cache(maxsize=1)
def _load(model: str, precision: str) -> Callable[[str], list[Entity]]:
    if model.startswith(SPACY_PREFIX):
        return _load_spacy(model.removeprefix(SPACY_PREFIX))
    return _load_token_classifier(model, precision)


def _load_spacy(pipeline: str) -> Callable[[str], list[Entity]]:
    try:
        import spacy
    except ModuleNotFoundError as error:
        raise missing_extra("spacy") from error

    language = spacy.load(pipeline, exclude=["tagger", "attribute_ruler", "lemmatizer"])
    return lambda text: [
        Entity(start=span.start_char, end=span.end_char, label=span.label_)
        for span in language(text).ents
    ]


def _load_token_classifier(model: str, precision: str) -> Callable[[str], list[Entity]]:
    from proxygap.backends import loading

    checkpoint = locate(model)
    network = loading.load_model("AutoModelForTokenClassification", checkpoint, precision)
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
