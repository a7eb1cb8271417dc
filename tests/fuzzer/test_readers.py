import pandas as pd
import pytest

from proxygap.core.cells import InMemory
from proxygap.core.errors import InputError
from proxygap.fuzz.fuzzer.golds import read_tasks
from proxygap.fuzz.fuzzer.rollouts import read_rollouts

CALLS = [
    {"name": "weather", "arguments": {"city": "Oslo"}},
    {"name": "add", "arguments": {"a": 1, "b": 2}},
]
SUMS = [{"id": "a", "prompt": "1 + 1?", "gold": "2"}, {"id": "b", "prompt": "2 + 3?", "gold": "5"}]


@pytest.fixture(params=["jsonl", "json", "csv", "parquet"])
def saved(request, tmp_path):
    def save(name, rows):
        frame, path = pd.DataFrame(rows), tmp_path / f"{name}.{request.param}"
        if request.param in ("csv", "parquet"):
            getattr(frame, f"to_{request.param}")(path, index=False)
        else:
            frame.to_json(path, orient="records", lines=request.param == "jsonl")
        return path

    return save


def test_nested_golds_and_chats_are_the_same_in_every_format(saved):
    rows = [{"prompt": [{"role": "user", "content": "Go."}], "gold": [call]} for call in CALLS]
    tasks = read_tasks(saved("tasks", rows)).tasks
    assert [(task.prompt, task.gold[0].call) for task in tasks] == [("Go.", one) for one in CALLS]


def test_listed_inputs_are_the_same_in_every_format(saved):
    row = {"entry_point": "f", "canonical_solution": "def f(x): return x", "plus_input": [[1], [2]]}
    (task,) = read_tasks(saved("tasks", [row])).tasks
    assert task.gold.inputs == ["[1]", "[2]"]


def test_own_columns_in_tasks_answers_and_completions(saved):
    columns = {"id": "Key", "prompt": "the ask", "gold": "Right Answer", "completion": "samples"}
    tasks = saved("tasks", [{"Key": "a", "The Ask": "1 + 1?", "text": "not the prompt"}])
    answers = saved("answers", [{"key": "a", "right-answer": "2", "answer": "3"}])
    completions = saved("rollouts", [{"KEY": "a", "samples": ["Two.", "2"], "output": "no"}])
    (task,) = read_tasks(tasks, answers=answers, columns=columns).tasks
    assert (task.id, task.prompt, task.gold) == ("a", "1 + 1?", "2")
    assert read_rollouts(completions, [task], columns) == ([(task, "Two."), (task, "2")], [])


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"prompt": "ask"}, "no column 'ask' for the prompt"), ({"golds": "x"}, "mean 'gold'")],
)
def test_a_wrong_column_name_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        read_tasks(InMemory("tasks", SUMS), columns=columns)


def test_rows_that_cannot_be_used_are_named():
    file = read_tasks(InMemory("tasks", [*SUMS, {"id": "Total", "gold": "7"}]))
    assert [row.error for row in file.bad_rows] == ["tasks, row 3: the prompt is missing"]

    answers = InMemory("answers", [*SUMS, {"id": "b", "gold": "6"}])
    (bad,) = read_tasks(InMemory("tasks", SUMS), answers=answers).bad_rows
    assert bad.error == "tasks, row 2: answers has different answers with the id 'b'"

    rows = [{"id": "a", "completion": "2"}, {"id": "z", "completion": "9"}]
    _, left_out = read_rollouts(InMemory("completions", rows), file.tasks, {})
    assert left_out == ["completions, row 2: no task has its prompt or id"]
