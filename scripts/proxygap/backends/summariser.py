"""A fine-tuned summariser, such as BART-CNN or PEGASUS, decoding as its checkpoint prescribes."""

from collections.abc import Iterator, Sequence

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import ModelSettings, locate
from proxygap.core.hashing import signature
from proxygap.core.progress import Progress
from proxygap.core.records import Record


class Written(Record):
    text: str
    characters_read: int


class Summariser(ModelSettings):
    separator: str = " "
    """Between documents. PRIMERA wants <doc-sep>."""

    @property
    def signature(self) -> str:
        return signature("summariser", **{**self.model_dump(), "model": locate(self.model)})

    def summarise(self, texts: Sequence[str], cache: Cache) -> list[Written]:
        def compute(new: list[str]) -> Iterator[tuple[int, Written]]:
            from proxygap.backends.loading import DEVICE, load_model, load_tokenizer, token_limit

            checkpoint = locate(self.model)
            model = load_model("AutoModelForSeq2SeqLM", checkpoint, self.precision)
            tokenizer = load_tokenizer(checkpoint, truncation_side="right")
            progress = Progress("baseline", len(new), "texts")
            for index, text in enumerate(new):
                limit = token_limit(model, tokenizer)
                inputs = tokenizer(text, truncation=True, max_length=limit, return_tensors="pt")
                read = max(end for _, end in inputs.encodings[0].offsets)
                ids = model.generate(**inputs.to(DEVICE), do_sample=False)[0]
                summary = tokenizer.decode(ids, skip_special_tokens=True).replace("<n>", " ")
                yield index, Written(text=summary.strip(), characters_read=read)
                progress.advance()

        return cache.within(self.signature).answers(texts, Written, compute)
