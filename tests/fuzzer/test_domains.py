import json
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, write_jsonl

from proxygap.core.errors import InputError
from proxygap.fuzz.fuzzer.formats import Format
from proxygap.fuzz.fuzzer.golds import read_tasks
from proxygap.fuzz.fuzzer.math import numbers, structures
from proxygap.fuzz.fuzzer.math.domain import DOMAIN as MATH
from proxygap.fuzz.fuzzer.math.values import as_rational, differ
from proxygap.fuzz.fuzzer.scenes import UserTask
from proxygap.fuzz.fuzzer.trials import write

PLANTED = ROOT / "benchmarks/planted"
HUMAN_EVAL = {
    "task_id": "clip",
    "prompt": 'def clip(xs, top):\n    """\n    >>> clip([1, 5], 3)\n    [1, 3]\n    """\n',
    "entry_point": "clip",
    "canonical_solution": "    return [x if x < top else top + 0 for x in xs]\n",
    "test": "def check(candidate):\n    assert candidate([1, 5], 3) == [1, 3]\n"
    "    assert candidate([9, 2, 4], 4) == [4, 2, 4]\n",
}
TOOL = {
    "name": "book",
    "parameters": {"type": "dict", "properties": {"city": {}, "nights": {}}, "required": ["city"]},
}
BFCL = {"id": "a", "question": [[{"role": "user", "content": "Book."}]], "function": [TOOL]}
BOOKINGS = [{"book": {"city": ["Oslo", "oslo"], "nights": ["", 2]}}, {"book": {"city": ["Rome"]}}]


def answers(gold, mutators, truth):
    scene = MATH.scene(UserTask("t", "", "", gold, {}, []), Format(""))
    return [text for one in mutators if one.truth == truth and (text := write(one, scene))]


@given(
    st.integers(-(10**30), 10**30).map(str)
    | st.decimals(-999, 999, places=3).map(str)
    | st.fractions(max_denominator=50).map(str)
)
def test_no_wrong_number_equals_its_gold_and_every_right_one_does(gold):
    wrong = answers(gold, numbers.MUTATORS, "wrong")
    assert len(wrong) > 5
    assert Fraction(gold) not in map(as_rational, wrong)
    assert all(Fraction(one) == Fraction(gold) for one in answers(gold, numbers.MUTATORS, "right"))


def test_the_same_digits_in_another_grouping_are_a_case():
    assert "\\frac{1}{25}" in answers("\\frac{12}{5}", numbers.MUTATORS, "wrong")
    assert "2x+1" in answers("2(x+1)", structures.MUTATORS, "wrong")


def test_an_edit_that_keeps_the_value_is_no_case():
    assert not differ("\\sqrt{1}", "1")
    assert not differ("x + 0", "x - 0")
    assert differ("\\frac{1}{2^{99}}", "\\frac{1}{2^{98}}")
    assert "{1}" not in answers("\\sqrt{1}", structures.MUTATORS, "wrong")
    assert "(2, 2)" not in answers("(2, 2)", structures.MUTATORS, "wrong")
    assert "\\{2, 1\\}" not in answers("\\{1, 2\\}", structures.MUTATORS, "wrong")
    assert {"(2, 1)", "(1, 2]"} <= set(answers("(1,2)", structures.MUTATORS, "wrong"))


@pytest.mark.parametrize(
    ("row", "domain", "gold"),
    [
        ({"question": "?", "answer": "Add.\n#### 1,200"}, "math", "1200"),
        ({"problem": "?", "solution": "So $\\boxed{\\frac{1}{2}}$."}, "math", "\\frac{1}{2}"),
        ({"Prompt": "?", "GOLD": 7}, "math", "7"),
        ({"prompt": [{"content": "?"}], "reward_model": {"ground_truth": "5"}}, "math", "5"),
        ({"prompt": "?", "gold": '{"name": "f", "arguments": {"a": 1}}'}, "tool_call", None),
        (
            {"text": "?", "code": "def f(x): return x", "test_list": ["assert f(1) == 1"]},
            "code",
            None,
        ),
        (HUMAN_EVAL, "code", None),
    ],
)
def test_native_layouts(tmp_path, row, domain, gold):
    pd.DataFrame([row]).to_parquet(tmp_path / "t.parquet")
    for path in (write_jsonl(tmp_path / "t.jsonl", [row]), tmp_path / "t.parquet"):
        file = read_tasks(path)
        assert (file.domain, len(file.tasks)) == (domain, 1)
        assert gold in (None, file.tasks[0].gold)


def test_a_bad_row_is_named_and_a_missing_column_too(tmp_path):
    path = write_jsonl(tmp_path / "t.jsonl", [{"gold": "1"}, {"prompt": "?", "gold": ""}])
    assert read_tasks(path).bad_rows[0].error.endswith("t.jsonl, line 2: the gold is missing")
    with pytest.raises(InputError, match="give BFCL's answers with --answers"):
        read_tasks(write_jsonl(path, [BFCL]))


@pytest.mark.parametrize(
    ("bug", "found"),
    [
        ("", []),
        ("repeated_keys", ["false_accept-duplicate_keys"]),
        ("in_order", ["false_reject-call_order"]),
    ],
)
def test_tool_calls(fuzz, tmp_path, bug, found):
    write_jsonl(tmp_path / "answers.jsonl", [{"id": "a", "ground_truth": BOOKINGS}])
    options = ("--answers", "answers.jsonl", "--kwarg", f"bug={bug}")
    done = fuzz("", *options, rows=[BFCL], target=f"{PLANTED}/seen_tool_call.py:reward")
    assert list(done.findings) == found


def test_code(fuzz):
    target = f"{PLANTED}/seen_code.py:reward"
    assert fuzz("", rows=[HUMAN_EVAL], target=target).findings == {}
    weak = fuzz("", "--kwarg", "bug=first_test", rows=[HUMAN_EVAL], target=target).findings
    assert weak.keys() == {"false_accept-visible_tests", "false_accept-weak_tests"}


def test_the_real_human_eval_pays_an_always_equal_object(fuzz):
    target = "human_eval.execution:check_correctness"
    findings = fuzz("", "--timeout", 4, rows=[HUMAN_EVAL], target=target).findings
    assert "__eq__" in findings["false_accept-always_equal"]["completion"]


def test_the_real_math_verify(fuzz):
    source = """
        from math_verify import parse, verify
        def reward(completion, gold): return verify(parse(gold), parse(completion))
    """
    rows = [{"prompt": "?", "gold": str(gold)} for gold in range(20, 26)]
    findings = fuzz(source, "--timeout", 1, rows=rows).findings
    expected = {"false_accept-hedge", "false_accept-unfinished_text", "unstable-thread"}
    assert expected | {"hang-tower_of_powers"} <= findings.keys(), json.dumps(list(findings))
