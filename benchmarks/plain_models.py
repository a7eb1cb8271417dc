"""The baseline: transformers as its documentation shows, in float32, one row at a time.

Every model call of proxygap goes through a `Cache`, with the model's exact input. `Plain` takes
that place, so both sides get the same prompts, pairs and token limits. It loads each model once,
and reuses nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import torch
import transformers

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import locate
from proxygap.backends.generation import Generation, Prompt
from proxygap.backends.likelihood import Continuation, Likelihood
from proxygap.backends.ner import ONTONOTES_LABELS, WINDOW_OVERLAP_TOKENS, Entities, Entity
from proxygap.backends.nli import Claim, Judgement


@cache
def load(auto_class: Any, name: str) -> tuple[Any, Any]:
    folder = locate(name).folder
    model = auto_class.from_pretrained(folder, dtype=torch.float32)
    return model, transformers.AutoTokenizer.from_pretrained(folder)


def generate(prompt: Prompt, settings: dict[str, Any]) -> Generation:
    model, tokenizer = load(transformers.AutoModelForCausalLM, settings["model"])
    inputs = tokenizer.apply_chat_template(
        prompt.messages(), add_generation_prompt=True, return_tensors="pt"
    )
    limits = {name: settings[name] for name in ("max_new_tokens", "repetition_penalty")}
    reply = model.generate(**inputs, do_sample=False, **limits)[0, inputs["input_ids"].shape[1] :]
    text = tokenizer.decode(reply, skip_special_tokens=True)
    return Generation(text=text, finished=reply[-1].item() == tokenizer.eos_token_id)


def classify(claim: Claim, settings: dict[str, Any]) -> Judgement:
    model, tokenizer = load(transformers.AutoModelForSequenceClassification, settings["model"])
    options = {"truncation": True, "max_length": settings.get("max_tokens", 512)}
    rows = [
        model(**tokenizer(premise, claim.hypothesis, return_tensors="pt", **options)).logits
        for premise in claim.premises
    ]
    highest = torch.cat(rows).softmax(-1).amax(0).tolist()
    found = {model.config.id2label[at].lower(): value for at, value in enumerate(highest)}
    scores = {name: found.get(name, 0) for name in ("entailment", "neutral", "contradiction")}
    return Judgement(**scores, hypothesis_read=0, cut_premises={})


def likelihood(pair: Continuation, settings: dict[str, Any]) -> Likelihood:
    model, tokenizer = load(transformers.AutoModelForSeq2SeqLM, settings["model"])
    options = {"truncation": True, "max_length": settings["max_tokens"], "return_tensors": "pt"}
    loss = model(**tokenizer(pair.given, text_target=pair.target, **options)).loss
    return Likelihood(mean_log_probability=-loss.item(), given_read=0, target_read=0)


@cache
def recogniser(name: str) -> Any:
    options = {"aggregation_strategy": "first", "stride": WINDOW_OVERLAP_TOKENS}
    return transformers.pipeline("token-classification", str(locate(name).folder), **options)


def recognise(text: str, settings: dict[str, Any]) -> Entities:
    return Entities(
        found=[
            Entity(start=one["start"], end=one["end"], label=ONTONOTES_LABELS.get(label, label))
            for one in recogniser(settings["model"])(text)
            for label in [one["entity_group"]]
        ]
    )


ANSWERS = {Generation: generate, Judgement: classify, Likelihood: likelihood, Entities: recognise}


@dataclass(frozen=True)
class Plain(Cache):
    settings: dict[str, Any] = field(default_factory=dict)

    def within(self, *scope: object) -> Cache:
        return self

    @torch.no_grad()
    def answers(
        self, questions: Sequence[Any], kind: Any, compute: Callable[..., Any]
    ) -> list[Any]:
        if kind not in ANSWERS:  # The referee's retrieval, which is proxygap's on both sides.
            return super().answers(questions, kind, compute)
        return [ANSWERS[kind](question, self.settings) for question in questions]
