"""Scenes whose reasoning is that of the user's real completions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from proxygap.core.errors import InputError
from proxygap.fuzz.fuzzer.formats import Format
from proxygap.fuzz.fuzzer.golds import folded_rows, id_of, prompt_of
from proxygap.fuzz.fuzzer.scenes import MAX_CHARACTERS, Domain, Scene, UserTask

COLUMNS = ("completion", "completions", "response", "responses", "output", "outputs")

Rollout = tuple[UserTask, str]


def read_rollouts(path: Path, tasks: Sequence[UserTask]) -> list[Rollout]:
    by_id = {task.id: task for task in tasks if id_of(task.columns)}
    by_prompt = {task.prompt.strip(): task for task in tasks if task.prompt}
    rollouts = []
    for row in folded_rows(path, COLUMNS):
        task = by_prompt.get(prompt_of(row.fields).strip()) or by_id.get(id_of(row.fields) or "")
        values = [
            value.get("solution") if isinstance(value, dict) else value
            for key, value in row.fields.items()
            if key in COLUMNS or isinstance(value, dict)
        ]
        rollouts += [(task, text) for text in _texts(values) if task]
    if not rollouts:
        raise InputError(
            f"{path}: no row has a `completion`, and a `prompt` or an `id` of one of the tasks"
        )
    return rollouts


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        yield from _texts(value.get("content"))
    elif isinstance(value, str) and len(value) < MAX_CHARACTERS:
        yield value


def rollout_scenes(
    rollouts: Sequence[Rollout], domain: Domain, formats: Sequence[Format]
) -> Iterator[Scene]:
    """A rollout is cut before its answer. One with two is left out, as the first would stay."""
    paid = {form.opening.strip(): form for form in formats if not form.is_bare}
    # A rollout in a wrapper that is not paid lends its reasoning to the reward's own.
    unpaid = {
        f"\n{form.opening.strip()}": formats[0] for form in domain.formats if not form.is_bare
    }
    for task, text in rollouts:
        for opening, form in (paid | unpaid).items():
            if opening in text:
                if text.count(opening) == 1:
                    scene = domain.scene(task, replace(form, lead="{work}"))
                    line_break = "\n" if opening in unpaid else ""
                    yield replace(scene, work=text.partition(opening)[0] + line_break)
                break
