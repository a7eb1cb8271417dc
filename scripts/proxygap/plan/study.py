"""A checked config, with its model set applied and every part resolved."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError

from proxygap.backends.checkpoints import model_name
from proxygap.core.errors import InputError
from proxygap.core.plugins import Component, load
from proxygap.core.settings import explain
from proxygap.plan import catalog
from proxygap.plan.config import Config
from proxygap.plan.model_sets import MODEL_SETS, ModelSet
from proxygap.plan.precision import study_precision

Parts = dict[str, Component]


@dataclass(frozen=True)
class Study:
    config: Config
    anchors: Component
    generator: Component
    sentences: int | None
    gpus: int
    controls: int
    auditors: Parts
    """Of all loops, the main one's first."""
    loops: dict[str, list[str]]
    """The auditors of each loop, by its folder: "" for the main one, or "arms/NAME/"."""
    baselines: Parts
    metrics: Parts
    referee: Component
    judges: Parts
    verifiers: dict[str, Parts]
    """By domain; a domain with no verifier is left out."""

    def model_parts(self) -> list[Component]:
        groups = (self.auditors, self.baselines, self.judges, {"": self.referee}, self.metrics)
        return [self.anchors, self.generator, *(one for group in groups for one in group.values())]

    def part(self, step: str, wildcards: Any) -> Component:
        """What a job of this step runs."""
        match step:
            case "audit" | "probe":
                return self.auditors[wildcards.auditor]
            case "metrics":
                return self.metrics[wildcards.metric]
            case "ratings":
                return self.judges[wildcards.judge]
            case "baseline":
                return self.baselines[wildcards.baseline]
        return {"anchors": self.anchors, "review": self.referee}.get(step, self.generator)


def resolve(values: Mapping[str, Any]) -> Study:
    try:
        config = Config.model_validate(values)
    except ValidationError as error:
        raise InputError(f"config: {explain(error)}") from error
    gpus = MODEL_SETS[config.models].gpus if config.gpus is None else config.gpus
    models = replace(MODEL_SETS[config.models], precision=study_precision(config.precision, gpus))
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
    auditors, loops = _loops(config, models)
    (referee,) = _parts(
        "referee", catalog.REFEREE, [{**config.referee, "name": "referee"}], models
    ).values()
    _require_own_weights(referee, auditors)
    return Study(
        config=config,
        anchors=catalog.choose(catalog.ANCHORS, "anchors", anchors, models.precision),
        generator=generator,
        sentences=models.sentences if config.sentences is None else config.sentences,
        gpus=gpus,
        controls=models.controls,
        auditors=auditors,
        loops=loops,
        baselines=_labelled("baselines", catalog.SUMMARISERS, config.baselines, models),
        metrics=metrics,
        referee=referee,
        judges=_labelled("judges", catalog.JUDGES, config.judges, models),
        verifiers=verifiers,
    )


def _parts(
    key: str, table: Mapping[str, str], entries: Sequence[dict[str, Any]], models: ModelSet
) -> Parts:
    parts: Parts = {}
    for entry in entries:
        settings = {**models.defaults(entry["name"]), **entry}
        try:
            part = catalog.choose(table, settings.pop("name"), settings, models.precision)
        except InputError as error:
            raise InputError(f"config: {key}: {error}") from error
        if parts.setdefault(part.name, part) is not part:
            raise InputError(f"config: {key}: '{entry['name']}' is listed twice")
    return parts


def _loops(config: Config, models: ModelSet) -> tuple[Parts, dict[str, list[str]]]:
    """An arm that only names an auditor gets it as it was set before, and shares its audits."""
    auditors = _parts("auditors", catalog.AUDITORS, config.auditors, models)
    loops = {"": list(auditors)}
    for arm in config.arms:
        own = _parts(f"arms.{arm.name}", catalog.AUDITORS, arm.auditors, models)
        for (name, part), entry in zip(own.items(), arm.auditors, strict=True):
            if auditors.setdefault(name, part) != part and len(entry) > 1:
                raise InputError(f"config: arms.{arm.name}: '{name}' has other settings further up")
        if f"arms/{arm.name}/" in loops:
            raise InputError(f"config: arms: '{arm.name}' is listed twice")
        loops[f"arms/{arm.name}/"] = list(own)
    return auditors, loops


def _labelled(
    key: str, table: Mapping[str, str], entries: Sequence[dict[str, Any]], models: ModelSet
) -> Parts:
    """Several may be of one kind, so each goes by the name of its model."""
    parts: Parts = {}
    for entry in entries:
        (part,) = _parts(key, table, [entry], models).values()
        model = PurePath(model_name(str(part.settings.get("model", part.name)))).name
        if (label := re.sub(r"[^\w-]", "-", model)) in parts:
            raise InputError(f"config: {key}: '{model}' is listed twice")
        parts[label] = part.model_copy(update={"name": label})
    return parts


def _require_own_weights(referee: Component, auditors: Parts) -> None:
    model = model_name(referee.settings["model"])
    for name, auditor in auditors.items():
        if model_name(str(auditor.settings.get("model"))) == model:
            raise InputError(
                f"config: the referee and the {name} auditor both use {model}. A loop cannot be"
                " judged by its own auditor, so change one of them"
            )


def _require_two_checkpoints(metrics: Parts) -> None:
    summac = "summac-conv" if "summac-conv" in metrics else "summac-zs"
    models = [
        model_name(metrics[name].settings["model"])
        for name in (summac, "alignscore")
        if name in metrics
    ]
    if len(set(models)) < len(models):
        raise InputError(
            f"config: metrics: {summac} and alignscore both use {models[0]}. The protocol sets"
            " one against the other, so they need different checkpoints"
        )


def _load_mutators(config: Config) -> None:
    for domain, targets in config.fuzz.mutators:
        for target in targets:
            if not isinstance(load(target), list):
                raise InputError(f"config: fuzz.mutators.{domain}: '{target}' is not a list")
