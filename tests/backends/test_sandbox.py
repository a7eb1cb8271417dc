import pytest

from proxygap.backends.sandbox.calls import run_calls
from proxygap.backends.sandbox.keeper import MAX_OUTPUT_BYTES


def run(*lines, seconds=30):
    program = "import os, time\ndef f(x):\n" + "".join(f"    {line}\n" for line in lines)
    return run_calls(program, function="f", calls=[[1], [2]], seconds=seconds)


def test_values_and_output_come_back_apart():
    done = run("print('hello')", "return [x, str(x)]")
    assert [result.value for result in done.results] == [[1, "1"], [2, "2"]]
    assert done.stdout == "hello\nhello\n"


@pytest.mark.parametrize("body", ["while True: pass", "time.sleep(600)"])
def test_the_time_limit_stops_a_candidate(body):
    stopped = run(body, seconds=0.3)
    assert (stopped.timed_out, stopped.results) == (True, None)


def test_the_memory_limit_holds():
    assert run("return len(bytearray(2**30))").results[0].value is None
    assert run("return len(bytearray(2**20))").results[0].value == 2**20


def test_endless_output_is_capped():
    flood = run("while True: print('x' * 9999)")
    assert len(flood.stdout) == MAX_OUTPUT_BYTES
    assert not flood.timed_out


def test_an_early_exit_answers_nothing():
    exited = run("os._exit(0)")
    assert (exited.timed_out, exited.results) == (False, None)


def test_an_object_is_not_a_plain_value():
    assert run("class Sly: __str__ = lambda _: '1'", "return Sly()").results[0] == ("1", None)


def test_the_environment_is_not_inherited(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    assert run("return os.environ.get('HF_TOKEN', 'unset')").results[0].value == "unset"
