"""Read a user's tasks, in their own layout."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from proxygap.core.cells import Origin, Row, fold, nested_cell
from proxygap.core.errors import InputError, RowError
from proxygap.core.rows import BadRow, checked_text, refuse_if_mostly_bad
from proxygap.fuzz.fuzzer.code.programs import from_row
from proxygap.fuzz.fuzzer.columns import NO_NAMES, folded_rows, id_of, own_names, prompt_of
from proxygap.fuzz.fuzzer.scenes import UserTask
from proxygap.fuzz.fuzzer.tool_call.calls import from_bfcl, from_calls, parsed

GOLD_COLUMNS = (
    *("gold", "reward_model.ground_truth", "ground_truth", "answer", "final_answer", "label"),
    *("solution", "target", "expected"),
)
CODE_COLUMNS = ("entry_point", "test_list")
LIST_COLUMNS = ("test_list", "challenge_test_list", "base_input", "plus_input")
MAX_GOLD_CHARACTERS = 1000
MAX_SOLUTION_CHARACTERS = 200_000
_FINAL_LINE = re.compile(r"(?:####|\nA:) *([^\n]+)\s*\Z")

Spellings = list[tuple[Any, Mapping[str, Any]]]


@dataclass(frozen=True)
class TaskFile:
    domain: str
    tasks: list[UserTask]
    bad_rows: list[BadRow]


def read_tasks(
    origin: Origin, *, answers: Origin | None = None, columns: Mapping[str, str] = NO_NAMES
) -> TaskFile:
    own = own_names(columns)
    names = (own["gold"],) if "gold" in own else GOLD_COLUMNS
    rows = folded_rows(origin, (*names, *CODE_COLUMNS), own)
    if answers:
        rows = _with_answers(rows, answers, names, own)
    present = {name: None for row in rows for name in row.fields}
    for field in own.keys() & {"id", "prompt"}:
        if own[field] not in present:
            raise InputError(f"{origin}: no column '{own[field]}' for the {field}")
    is_code = "gold" not in {*own, *present} and any(one in present for one in CODE_COLUMNS)
    name = None if is_code else _gold_column(answers or origin, rows, names, present)
    domains = [_domain(_pick(row.fields, name)) for row in rows[:100]]
    domain = max(dict.fromkeys(domains), key=domains.count)
    needs_prompt = 2 * sum(bool(prompt_of(row.fields)) for row in rows) > len(rows)
    found: list[UserTask | BadRow] = []
    for position, row in enumerate(rows):
        try:
            task = user_task(row, position, name, domain)
            # Such as a spreadsheet's row of totals.
            if needs_prompt and not task.prompt.strip():
                raise RowError("the prompt is missing")
            found.append(task)
        except (RowError, RecursionError) as error:
            found.append(BadRow(id=position, error=f"{row.place}: {error}"))
    refuse_if_mostly_bad(found)
    tasks = [one for one in found if isinstance(one, UserTask)]
    return TaskFile(domain, tasks, [one for one in found if isinstance(one, BadRow)])


def _with_answers(
    rows: list[Row], origin: Origin, names: tuple[str, ...], own: Mapping[str, str]
) -> list[Row]:
    answers: dict[str | None, list[Row]] = {}
    for answer in folded_rows(origin, names, own):
        answers.setdefault(id_of(answer.fields), []).append(answer)
    unread = (f" ({one.place}: {one.error})" for one in answers.pop(None, []) if one.error)
    hint = next(unread, "")

    def joined(row: Row) -> Row:
        key = id_of(row.fields)
        if not (found := answers.get(key)):
            cause = f"{origin} has no answer with the id '{key}'{hint}"
            return Row(row.place, row.fields, row.error or cause)
        faults = (f"{one.place}: {one.error}" for one in found if one.error)
        differ = any(one.fields != found[0].fields for one in found[1:])
        clash = f"{origin} has different answers with the id '{key}'" if differ else None
        return Row(row.place, row.fields | found[0].fields, row.error or next(faults, clash))

    return list(map(joined, rows))


def _gold_column(origin: Origin, rows: list[Row], names: tuple[str, ...], present: Any) -> str:
    for name in names:
        if any(_pick(row.fields, name) is not None for row in rows):
            return name
    if all(row.error for row in rows):
        raise InputError(f"{rows[0].place}: {rows[0].error}")
    remedy = "give BFCL's answers with --answers, or " if "function" in present else ""
    raise InputError(
        f"{origin}: no column '{names[0]}' with the gold; the columns are"
        f" {', '.join(present)[:300]}; {remedy}use --gold-column"
    )


def _pick(fields: Mapping[str, Any], name: str | None) -> Any:
    if name is None or name in fields:
        return fields[name] if name else dict(fields)
    value: Any = fields
    for key in name.split("."):
        value = nested_cell(value)
        inner = value.items() if isinstance(value, Mapping) else ()
        value = next((item for spelled, item in inner if fold(spelled) == key), None)
    return value


def _domain(gold: Any) -> str:
    gold = parsed(gold)
    if isinstance(gold, dict) and gold.keys() & {*CODE_COLUMNS}:
        return "code"
    first = gold[0] if isinstance(gold, list) and gold else gold
    return "tool_call" if isinstance(first, dict) and first else "math"


def user_task(row: Row, position: int, name: str | None, domain: str) -> UserTask:
    if row.error:
        raise RowError(row.error)
    fields, prompt = row.fields, prompt_of(row.fields)
    raw = _pick(fields, name)
    if raw is None or raw == "":
        raise RowError("the gold is missing")
    gold: Any
    if domain == "math":
        gold, forms = _math(raw)
    elif _domain(raw) != domain:
        raise RowError(f"the gold is not of the domain {domain}, as the others are")
    elif domain == "code":
        whole = _with_lists(parsed(raw))
        gold = from_row(whole, prompt or prompt_of(whole))
        forms = [raw, _other_encoding(raw), whole.get("test") or whole.get("test_list")]
    else:
        gold, forms = _tool_calls(raw, fields.get("tools") or fields.get("function"))
    spellings: Spellings = [(form, {}) for form in forms]
    # For a reward that reads the gold from a column of its own choice.
    spellings += [
        (form, dict.fromkeys(("gold", "solution", "answer", "ground_truth"), form))
        for form in forms[:2]
    ]
    return UserTask(id_of(fields) or str(position), row.place, prompt, gold, fields, spellings)


def _with_lists(task: Mapping[str, Any]) -> dict[str, Any]:
    """Left as the text of a CSV cell, a list of tests would be read letter by letter."""
    lists = {name: nested_cell(task[name]) for name in LIST_COLUMNS if task.get(name)}
    for name, value in lists.items():
        if not isinstance(value, list):
            raise RowError(f"{name} must be a list, not {value!r:.40}")
    return {**task, **lists}


def _other_encoding(gold: Any) -> Any:
    return parsed(gold) if isinstance(gold, str) else json.dumps(gold, default=str)


def _math(raw: Any) -> tuple[str, list[Any]]:
    value = raw[0] if isinstance(raw, list) and len(raw) == 1 else raw
    text = str(value) if type(value) in (int, float) else value
    gold = checked_text(text, "gold", MAX_SOLUTION_CHARACTERS).strip()
    if found := _FINAL_LINE.search(gold):
        inner = re.sub(r"(?<=\d),(?=\d{3}\b)", "", found[1].strip())
    else:
        inner = _last_box(gold) or gold
    bare = inner[1:-1].strip() if re.fullmatch(r"\$[^$]+\$", inner) else inner
    if not bare or len(bare) > MAX_GOLD_CHARACTERS or ("\n" in bare and "\\begin" not in bare):
        raise RowError("the gold is no short answer, and has none after #### or in \\boxed{}")
    return bare, [bare, raw] if inner != gold else [raw, bare] if raw != bare else [raw]


def _last_box(text: str) -> str | None:
    _, opening, rest = text.rpartition("\\boxed{")
    depth = 1
    for at, character in enumerate(rest if opening else ""):
        depth += (character == "{") - (character == "}")
        if not depth:
            return rest[:at].strip()
    return None


def _tool_calls(raw: Any, tools: Any) -> tuple[Any, list[Any]]:
    gold = parsed(raw)
    first = gold[0] if isinstance(gold, list) else gold
    is_bfcl = isinstance(gold, list) and len(first) == 1 and "function" not in first
    if not is_bfcl or "name" in first:
        return from_calls(gold, tools), [raw, _other_encoding(raw)]
    expected = from_bfcl(gold, tools)
    ours = {"tools": tools, "calls": [one.call for one in expected]}
    return expected, [raw, _other_encoding(raw), ours, _other_encoding(ours)]
