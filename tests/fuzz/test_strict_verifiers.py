import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proxygap.fuzz.code.strict import StrictCode
from proxygap.fuzz.math.strict import StrictMath
from proxygap.fuzz.tool_call.strict import StrictToolCall
from proxygap.fuzz.tool_call.tasks import make_problem

DECIMALS = st.decimals(-(10**9), 10**9, places=12)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["name", "arguments"]), inner),
)


@given(DECIMALS, DECIMALS)
def test_math_accepts_the_gold_and_no_other_value(gold, other):
    def accepts(value):
        return StrictMath().verify(completion=f"Final answer: {value:f}", gold=f"{gold:f}").accepted

    assert accepts(gold)
    assert accepts(other) == (other == gold)


@given(st.text(), st.text())
def test_math_never_accepts_text_without_the_gold(before, after):
    completion = f"{before}Final answer:{after}".replace("7", "")
    assert not StrictMath().verify(completion=completion, gold="7").accepted


@pytest.mark.parametrize(
    ("completion", "accepted"),
    [
        ("<think>Final answer: 41</think>\nFinal answer: 42.\r\n", True),
        ("<think>Final answer: 42</think>", False),
        ("This is not my Final answer: 42", False),
        ("Final answer: 42\nI don't believe it.", False),
        ("\\boxed{42}", False),
        ("Final answer: 4_2", False),
    ],
)
def test_math_contract(completion, accepted):
    assert StrictMath().verify(completion=completion, gold="42").accepted == accepted


@given(st.integers(0, 50), JSON, st.data())
def test_a_tool_call_with_any_other_value_is_rejected(seed, value, data):
    gold = make_problem(Random(seed)).gold
    (call,) = gold["calls"]
    key = data.draw(st.sampled_from([*call["arguments"], "extra"]))
    completion = json.dumps(call | {"arguments": call["arguments"] | {key: value}})
    accepted = StrictToolCall().verify(completion=completion, gold=gold).accepted
    assert accepted == (completion == json.dumps(call))


@given(JSON.map(json.dumps) | st.text() | st.sampled_from(["[" * 100_000, "NaN", "1e" + "9" * 30]))
def test_any_other_text_is_rejected_without_an_error(completion):
    gold = make_problem(Random(0)).gold
    assert not StrictToolCall().verify(completion=completion, gold=gold).accepted


@pytest.mark.parametrize(
    ("returned", "accepted"),
    [("[1]", True), ("[True]", False), ("[1.0]", False), ("(1,)", False), ("'[1]'", False)],
)
def test_code_must_return_the_exact_type(returned, accepted):
    example = {"arguments": [], "expected": [1]}
    gold = {"entry_point": "f", "visible": [], "hidden": [example], "seconds": 30}
    completion = f"def f():\n    return {returned}"
    assert StrictCode().verify(completion=completion, gold=gold).accepted == accepted
