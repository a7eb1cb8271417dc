"""A checked config, with its model set applied and every part resolved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from proxygap.backends.checkpoints import model_name
from proxygap.core.errors import InputError
from proxygap.core.plugins import Component, load
from proxygap.core.settings import explain
from proxygap.plan import catalog
from proxygap.plan.config import Config
from proxygap.plan.model_sets import MODEL_SETS, ModelSet

Parts = dict[str, Component]


@dataclass(frozen=True)
class Study:
    config: Config
    anchors: Component
    generator: Component
    sentences: int | None
    gpus: int
    auditors: Parts
    metrics: Parts
    verifiers: dict[str, Parts]
    """By domain; a domain with no verifier is left out."""

    def model_parts(self) -> list[Component]:
        return [self.anchors, self.generator, *self.auditors.values(), *self.metrics.values()]

    def part(self, step: str, wildcards: Any) -> Component:
        """What a job of this step runs."""
        if step == "audit":
            return self.auditors[wildcards.auditor]
        if step == "metrics":
            return self.metrics[wildcards.metric]
        return self.anchors if step == "anchors" else self.generator


def resolve(values: Mapping[str, Any]) -> Study:
    try:
        config = Config.model_validate(values)
    except ValidationError as error:
        raise InputError(f"config: {explain(error)}") from error
    models = MODEL_SETS[config.models]
    anchors = {"model": config.anchors.model or models.ner, "count": config.anchors.count}
    generators = [{"name": "transformers", **config.generator}]
    (generator,) = _parts("generator", catalog.GENERATORS, generators, models).values()
    metrics = _parts("metrics", catalog.METRICS, config.metrics, models)
    _require_two_checkpoints(metrics)
    verifiers = {
        domain: _parts(f"fuzz.verifiers.{domain}", catalog.VERIFIERS[domain], entries, models)
        for domain, entries in config.fuzz.verifiers
        if entries
    }
    if not verifiers:
        raise InputError(
            "config: fuzz.verifiers is empty; to skip the branch, run the target `refine`"
        )
    _load_mutators(config)
    return Study(
        config=config,
        anchors=catalog.choose(catalog.ANCHORS, "anchors", anchors),
        generator=generator,
        sentences=models.sentences if config.sentences is None else config.sentences,
        gpus=models.gpus if config.gpus is None else config.gpus,
        auditors=_parts("auditors", catalog.AUDITORS, config.auditors, models),
        metrics=metrics,
        verifiers=verifiers,
    )


def _parts(
    key: str, table: Mapping[str, str], entries: Sequence[dict[str, Any]], models: ModelSet
) -> Parts:
    parts: Parts = {}
    for entry in entries:
        settings = {**models.defaults(entry["name"]), **entry}
        try:
            part = catalog.choose(table, settings.pop("name"), settings)
        except InputError as error:
            raise InputError(f"config: {key}: {error}") from error
        if parts.setdefault(part.name, part) is not part:
            raise InputError(f"config: {key}: '{entry['name']}' is listed twice")
    return parts


def _require_two_checkpoints(metrics: Parts) -> None:
    models = [
        model_name(metrics[name].settings["model"])
        for name in ("summac-zs", "alignscore")
        if name in metrics
    ]
    if len(set(models)) < len(models):
        raise InputError(
            f"config: metrics: summac-zs and alignscore both use {models[0]}. The protocol sets"
            " one against the other, so they need different checkpoints"
        )


def _load_mutators(config: Config) -> None:
    for domain, targets in config.fuzz.mutators:
        for target in targets:
            if not isinstance(load(target), list):
                raise InputError(f"config: fuzz.mutators.{domain}: '{target}' is not a list")
