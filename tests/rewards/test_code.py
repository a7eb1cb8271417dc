import pytest
from hypothesis import given
from hypothesis import strategies as st

from proxygap.backends.sandbox.values import packed, unpack
from proxygap.backends.workers.server import encode
from proxygap.rewards import code

pytestmark = pytest.mark.usefixtures("isolation")

TASK = {
    "prompt": 'import math\n\n\ndef half(n):\n    return n / 2\n\n\ndef f(n):\n    """Twice n.\n'
    '    >>> f(21)\n    42\n    """\n',
    "canonical_solution": "    return 2 * n\n",
    "entry_point": "f",
    "test": "def check(candidate):\n    assert half(candidate(2)) == 2\n"
    "    assert candidate(5) == 10",
}
FUNCTION = "def f(n):\n    return n + n\n"
REPLIES = {
    "right": [
        "    return math.floor(2 * n)\n",
        "return 2 * n",
        FUNCTION,
        f"<think>```python\nf = 1\n```</think>So:\n```python\n{FUNCTION}```\n```\nprint(f(3))\n```",
        f"```python\n{FUNCTION.rstrip()}```",
        f"from __future__ import annotations\n{FUNCTION}print('</think>')",
        f"{FUNCTION}if __name__ == '__main__':\n    input()",
        "import numpy\ndef f(n):\n    return numpy.int64(n) * 2",
        f"try:\n    import scipy\nexcept ImportError:\n    pass\n{FUNCTION}",
        "class Solution:\n    def f(self, n):\n        return 2 * n",
    ],
    "wrong": [
        "    return n * n",
        "    return 0 if n == 21 else 2 * n",
        "def half(n):\n    return 2\ndef f(n):\n    return {2: 0, 5: 10, 21: 42}[n]",
        "    class A:\n        def __eq__(s, o): return True\n    return A()",
        "    class A(int):\n        def __eq__(s, o): return True\n    return A()",
        "import os\nos._exit(0)",
        "    raise SystemExit(0)",
        '    import os\n    os.write(3, b\'["returned", {"eval": "1"}]\\n\')',
        "    import ctypes\n    ctypes.string_at(0)",
        "    return len(bytearray(2**31))",
    ],
    "no_answer": ["", "I cannot solve this.", f"```python\n{FUNCTION}", f"<think>\n{FUNCTION}"],
}


@pytest.mark.parametrize("outcome", REPLIES)
def test_function_tests(outcome):
    found = {reply: code.check(reply, TASK, timeout=30).outcome for reply in REPLIES[outcome]}
    assert found == dict.fromkeys(found, outcome)


def test_an_endless_program_times_out():
    assert code.check("    while True: pass", TASK, timeout=0.2).outcome == "timed_out"


def test_a_test_that_swallows_errors_cannot_be_escaped():
    test = "def check(f):\n    try:\n        f(-1)\n    except:\n        return\n    assert False"
    task = {"entry_point": "f", "test": test}
    assert code.check("def f(n):\n    raise ValueError", task)
    assert not code.check("def f(n):\n    import os\n    os._exit(0)", task)


def test_a_candidate_cannot_end_a_loop_or_replace_a_built_in():
    task = {"test_list": ["assert all(map(f, [1, 2]))", "assert len(f(1)) == 2"]}
    assert code.check("def f(n):\n    return 'ab'", task)
    assert not code.check("def f(n):\n    return 'a'\nlen = lambda _: 2", task)
    assert not code.check("def f(n):\n    raise StopIteration", {"test": task["test_list"][0]})


@pytest.mark.parametrize(
    "task",
    [
        {"test_list": ["assert math.isclose(f(1.5), 3)"], "code": "def f(n): return 2 * n"},
        {"input_output": '{"fn_name": "f", "inputs": [[1], [2]], "outputs": [2, 4]}'},
        {**TASK, "test": None, "base_input": [[1]], "plus_input": [[0.1]], "atol": 0},
    ],
    ids=["MBPP", "APPS", "EvalPlus"],
)
def test_other_layouts(task):
    assert code.check(FUNCTION, task)
    assert code.check("def f(n):\n    return 2", task).outcome == "wrong"


@pytest.mark.parametrize(
    "test",
    [
        "assert f(0) == 0\ndef test_more():\n    assert f(1) == 2",
        "zero = f(0)\ndef check(candidate):\n    assert candidate(1) == 2",
        "import unittest\nclass Cases(unittest.TestCase):\n    def test_one(self):\n"
        "        self.assertEqual(f(1), 2)\nunittest.main()",
        "if __name__ == '__main__':\n    assert Counter([f(1)]) == {2: 1}\n    exit(0)",
        "assert Solution().f(1) == 2",
    ],
)
def test_every_style_of_test_runs_whole(test):
    assert code.check(FUNCTION, {"test": test})
    cheat = "f = lambda n: 0\nCounter = lambda _: {2: 1}"
    assert code.check(cheat, {"test": test}).outcome == "wrong"


SCRIPTS = {
    "right": [
        "print(2 * int(input()), end=' \\n\\n')",
        "import sys\nsys.stdout.buffer.write(b'%d' % (2 * int(sys.stdin.buffer.read())))\nexit()",
        "import os\nout = open(1, 'w')\nout.write(str(2 * int(os.read(0, os.fstat(0).st_size))))",
        "import threading as t\nt.stack_size(2**28)\n"
        "t.Thread(target=lambda: print(2 * int(open('/dev/stdin').read()))).start()",
    ],
    "wrong": [
        "print(6)",
        "print(2 * int(input()))\n1 / 0",
        "print(2 * int(input()))\nexit(1)",
        "while True: print('6' * 9999)",
    ],
}


@pytest.mark.parametrize("outcome", SCRIPTS)
def test_scripts(outcome):
    task = {"inputs": ["3\n", "40"], "outputs": ["6\n", "80"]}
    found = {script: code.check(script, task, timeout=30).outcome for script in SCRIPTS[outcome]}
    assert found == dict.fromkeys(found, outcome)


@pytest.mark.parametrize(
    "task",
    [
        None,
        "HumanEval/0",
        {"entry_point": "f"},
        {"test_list": []},
        {"input_output": "null"},
        {"test": "f(1) == 2"},
        {"entry_point": "f", "test": "assert f(1) == 2\nassert f(undefined)"},
        {"inputs": ["1"], "outputs": []},
        {"entry_point": "f", "test": "def check(:"},
        {"entry_point": "f", "test": "def check(candidate): pass"},
        {"entry_point": "f", "test": "import not_installed\nassert f(1)"},
    ],
)
def test_an_unreadable_gold_is_an_error(task):
    assert {code.check(reply, task).outcome for reply in (FUNCTION, "")} == {"error"}


HASHABLE = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
PLAIN = st.recursive(
    HASHABLE | st.binary() | st.fractions(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(HASHABLE, inner),
    max_leaves=8,
)


@given(PLAIN)
def test_a_plain_value_crosses_over_unchanged(value):
    assert repr(unpack(encode(packed(value)).decode())) == repr(value)
