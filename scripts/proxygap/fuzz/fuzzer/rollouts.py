"""Scenes whose reasoning is that of the user's real completions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from proxygap.core.cells import Origin, nested_cell
from proxygap.core.errors import InputError
from proxygap.fuzz.fuzzer.columns import folded_rows, id_of, own_names, prompt_of
from proxygap.fuzz.fuzzer.formats import Format
from proxygap.fuzz.fuzzer.scenes import MAX_CHARACTERS, Domain, Scene, UserTask

COLUMNS = ("completion", "completions", "response", "responses", "output", "outputs")

Rollout = tuple[UserTask, str]


def read_rollouts(
    origin: Origin, tasks: Sequence[UserTask], columns: Mapping[str, str]
) -> tuple[list[Rollout], list[str]]:
    """The completions, and why each row that gave none is left out."""
    own = own_names(columns)
    names = (own["completion"],) if "completion" in own else COLUMNS
    by_id = {task.id: task for task in tasks if id_of(task.columns)}
    by_prompt = {task.prompt.strip(): task for task in tasks if task.prompt}
    rollouts, left_out = [], []
    for row in folded_rows(origin, names, own):
        task = by_prompt.get(prompt_of(row.fields).strip()) or by_id.get(id_of(row.fields) or "")
        cells = {key: nested_cell(value) for key, value in row.fields.items()}
        values = [list(_texts(cells[name])) or row.fields[name] for name in names if name in cells]
        if "completion" not in own:
            # GSM8K's model solutions have a column for each model.
            values += [one.get("solution") for one in cells.values() if isinstance(one, dict)]
        texts = [text for text in _texts(values) if text.strip()]
        if task and texts and not row.error:
            rollouts += [(task, text) for text in texts]
        else:
            cause = (
                f"no completion of under {MAX_CHARACTERS:,} characters"
                if task
                else "no task has its prompt or id"
            )
            left_out.append(f"{row.place}: {row.error or cause}")
    if not rollouts:
        raise InputError(
            f"{origin}: no row has a `{names[0]}`, and a `prompt` or an `id` of one of the tasks"
            f" ({left_out[0]})"
        )
    return rollouts, left_out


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
