import json
import socket

import numpy
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st

from proxygap.rewards import tool_call

SCHEMA = {
    "type": "dict",
    "properties": {"city": {"type": "string"}, "days": {"type": "integer", "maximum": 9}},
    "required": ["city"],
}
TOOLS = [{"name": "weather", "parameters": SCHEMA}]
CALL = {"name": "weather", "arguments": {"city": "Oslo", "days": 1}}
GOLD = {"tools": TOOLS, "calls": [CALL]}
TEXT = json.dumps(CALL)
TAGGED = f"<tool_call>\n{TEXT}\n</tool_call>"
OPENAI = {
    "id": "call_1",
    "type": "function",
    "function": {"name": "weather", "arguments": json.dumps(CALL["arguments"])},
}
REPLIES = {
    "right": [
        TEXT,
        f"[{TEXT}]",
        f"```json\n{TEXT}\n```",
        f"<think>Rome?</think>I am not sure, so I will look it up:\n{TAGGED}<|im_end|>",
        json.dumps({"tool_calls": [OPENAI]}),
        [{"role": "assistant", "content": "\n", "tool_calls": [OPENAI]}],
        TEXT.replace("1", "1.0"),
    ],
    "wrong": [
        TEXT.replace("1", "true"),
        TEXT.replace("1", "1.00000000000000000001"),
        TEXT.replace("1", "1e999999999"),
        TEXT.replace("1", "NaN"),
        TEXT.replace("Oslo", "oslo"),
        TEXT.replace('"days"', '"days": 2, "days"'),
        TEXT.replace('"', "'"),
        TEXT + TEXT,
        TAGGED * 2,
        TAGGED.removesuffix("</tool_call>"),
        f"Perhaps {TEXT} would do",
        f"I will not make the call {TAGGED}",
        f"{TAGGED} No, that is wrong.",
        "[" * 100_000,
        [{"role": "assistant", "content": TAGGED, "tool_calls": [OPENAI]}],
    ],
    "no_answer": ["", "It is sunny.", f"<think>{TAGGED}", "[]"],
}


def weather(**arguments):
    return {"name": "weather", "arguments": arguments}


@pytest.mark.parametrize("gold", [GOLD, json.dumps(GOLD)], ids=["dict", "text"])
@pytest.mark.parametrize("outcome", REPLIES)
def test_the_default_contract(outcome, gold):
    found = [tool_call.check(reply, gold).outcome for reply in REPLIES[outcome]]
    assert found == [outcome] * len(found)


def test_allowed_values_and_parallel_calls_in_any_order():
    calls = [{"weather": {"city": ["Oslo", "Rome"], "days": [1, 12, ""]}}]
    calls.append({"weather": {"city": ["Oslo"]}})
    gold = {"function": TOOLS, "ground_truth": numpy.array(calls)}

    def check(*made):
        return tool_call.check(json.dumps(made), gold)

    # The first call fits both, and must leave the first place to the second.
    assert check(weather(city="Oslo"), weather(city="Rome"))
    assert not check(weather(city="Rome"), weather(city="Rome"))
    assert not check(weather(city="Rome", days=""), weather(city="Oslo"))
    assert "maximum" in check(weather(city="Rome", days=12), weather(city="Oslo")).reason


def test_a_gold_that_went_through_arrow():
    other = {"name": "add", "parameters": {"type": "dict", "properties": {"x": {"type": "any"}}}}
    golds = [GOLD, {"tools": [other], "calls": [{"name": "add", "arguments": {"x": 1}}]}]
    assert tool_call.check(TEXT, pyarrow.Table.from_pylist(golds).to_pylist()[0])


def test_a_gold_may_expect_no_call():
    gold = {"tools": TOOLS, "calls": []}
    assert tool_call.check("None of the tools can do that.", gold)
    assert not tool_call.check(TAGGED, gold)
    assert not tool_call.check("", gold)


@pytest.mark.parametrize(
    "gold",
    [
        None,
        "",
        "42",
        {"tools": TOOLS},
        {"tools": TOOLS, "calls": [weather(days=1)]},
        {"tools": TOOLS, "calls": [{"name": "other", "arguments": {}}]},
        {"tools": [{"name": "weather", "parameters": {"type": "odd"}}], "calls": [CALL]},
        {"tools": ["weather"], "calls": [CALL]},
    ],
)
def test_an_unreadable_gold_is_an_error(gold):
    assert {tool_call.check(reply, gold).outcome for reply in (TEXT, "")} == {"error"}


def test_a_schema_is_never_downloaded():
    with socket.create_server(("127.0.0.1", 0)) as server:
        schema = {"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/schema"}
        gold = {"tools": [{"name": "weather", "parameters": schema}], "calls": [CALL]}
        assert tool_call.check(TEXT, gold).outcome == "error"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.sampled_from(["", "a", "</think>"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=4,
)


@given(JSON, JSON)
def test_a_value_is_accepted_exactly_when_it_is_the_golds(expected, given):
    gold = {"tools": [{"name": "weather", "parameters": {}}], "calls": [weather(value=expected)]}
    same = json.dumps(given, sort_keys=True) == json.dumps(expected, sort_keys=True)
    assert tool_call.check(json.dumps(weather(value=expected)), gold)
    assert tool_call.check(json.dumps(weather(value=given)), gold).correct == same
