"""Which mutators run, what their cases count as, and in what order they meet the tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import Any, get_args

import yaml

from proxygap.core.errors import InputError, did_you_mean
from proxygap.core.plugins import load
from proxygap.core.readers import read_text
from proxygap.fuzz.cases import Mutator, Truth
from proxygap.fuzz.fuzzer.code.domain import DOMAIN as CODE
from proxygap.fuzz.fuzzer.math.domain import DOMAIN as MATH
from proxygap.fuzz.fuzzer.scenes import Domain, Scene, UserTask
from proxygap.fuzz.fuzzer.tool_call.domain import DOMAIN as TOOL_CALL

DOMAINS = {domain.name: domain for domain in (MATH, TOOL_CALL, CODE)}
TASKS_PER_SHAPE = 500
CLASSES = get_args(Truth)

Contract = Mapping[str, Truth]


def wrapped(mutator: Mutator[Scene]) -> Mutator[Scene]:
    def write(scene: Scene, rng: Random) -> str | None:
        answer = mutator.write(scene, rng)
        return None if answer is None else scene.answer(answer)

    return replace(mutator, write=write)


def users_mutators(addresses: Sequence[str]) -> list[Mutator[Scene]]:
    mutators = []
    for address in addresses:
        found = load(address)
        if not isinstance(found, list) or not all(isinstance(one, Mutator) for one in found):
            raise InputError(f"'{address}' is not a list of proxygap.fuzz.cases.Mutator")
        if odd := [one for one in found if one.truth not in CLASSES]:
            raise InputError(f"{address}: the truth of '{odd[0].name}' must be one of {CLASSES}")
        mutators += found
    return mutators


def read_contract(path: Path, own: Sequence[Mutator[Scene]]) -> Contract:
    """A class and the kinds of case that move to it, or a kind and its class."""
    try:
        stated = yaml.safe_load(read_text(path))
    except (yaml.YAMLError, FileNotFoundError) as error:
        raise InputError(f"{path}: {error}") from error
    if not isinstance(stated, dict):
        raise InputError(f"{path}: write a mapping, such as `debatable: [hedge]`")
    built_in = (one for d in DOMAINS.values() for one in (*d.answer_mutators, *d.text_mutators))
    kinds = {name for one in (*built_in, *own) for name in (one.name, one.bug) if name}
    contract: dict[str, Any] = {}
    for key, value in stated.items():
        names = value if isinstance(value, list) else [value]
        contract |= dict.fromkeys(map(str, names), key) if key in CLASSES else {str(key): value}
    for kind, truth in contract.items():
        if kind not in kinds:
            raise InputError(f"{path}: unknown kind of case '{kind}'; {did_you_mean(kind, kinds)}")
        if truth not in CLASSES:
            raise InputError(f"{path}: {kind}: {did_you_mean(str(truth), CLASSES)}")
    return contract


def under(contract: Contract, mutators: Sequence[Mutator[Scene]]) -> list[Mutator[Scene]]:
    return [
        replace(one, truth=contract.get(one.name) or contract.get(one.bug or "") or one.truth)
        for one in mutators
    ]


def by_shape(
    domain: Domain, tasks: Sequence[UserTask], seed: int
) -> tuple[list[UserTask], list[UserTask]]:
    """The tasks to mutate, with each shape of gold in turn, and the rest."""
    shapes: dict[str, list[UserTask]] = {}
    for task in Random(seed).sample(tasks, len(tasks)):
        shapes.setdefault(domain.shape(task), []).append(task)
    turns = zip_longest(*(group[:TASKS_PER_SHAPE] for group in shapes.values()))
    rest = [task for group in shapes.values() for task in group[TASKS_PER_SHAPE:]]
    return list(filter(None, chain.from_iterable(turns))), rest
