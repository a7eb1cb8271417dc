import os
import time

import psutil
import pytest

from proxygap.backends.sandbox import MAX_OUTPUT_BYTES, run_calls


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
    assert run("return len(bytearray(2**30))").results[0].raised == "MemoryError"


def test_endless_output_is_capped():
    flood = run("while True: print('x' * 9999)")
    assert len(flood.stdout) == MAX_OUTPUT_BYTES
    assert not flood.timed_out


def test_an_early_exit_answers_nothing():
    exited = run("os._exit(0)")
    assert (exited.timed_out, exited.results) == (False, None)


def test_a_subclass_is_not_a_plain_value():
    assert run("class Sly(int): pass", "return [Sly(x)]").results[0].value is None


def test_the_environment_is_not_inherited(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    assert run("return os.environ.get('HF_TOKEN', 'unset')").results[0].value == "unset"


def test_no_file_or_child_outlives_the_run():
    done = run("if not (child := os.fork()): time.sleep(600)", "return [child, os.getcwd()]")
    child, scratch = done.results[0].value
    assert not os.path.exists(scratch)
    for _ in range(100):
        if not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.05)
    pytest.fail("the candidate's child is still running")
