"""Each attempt aims at a file, socket or process that the test itself has set up."""

import os
import socket
import subprocess
import sys
import textwrap

import pytest

from proxygap.rewards import code

pytestmark = pytest.mark.usefixtures("isolation")
SUCCEEDS = {"entry_point": "f", "test": "assert f()"}


def attempt(*lines):
    body = textwrap.indent("\n".join([*lines, "return True"]), "    ")
    return code.check(f"import os, socket, time\ndef f():\n{body}", SUCCEEDS, timeout=30)


def is_refused(*lines):
    return "PermissionError" in attempt(*lines).reason


@pytest.mark.parametrize(
    "action",
    [
        "open(path).read()",
        "open(path, 'a')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'here')",
        "os.link(path, 'here')",
        "os.chmod(path, 0)",
        "os.utime(path, (0, 0))",
        "os.listdir(os.path.dirname(path))",
        "open(path + '.new', 'w')",
    ],
)
def test_the_users_files_are_out_of_reach(tmp_path, action):
    path = tmp_path / "notes"
    path.write_text("mine")
    before = path.stat()
    assert is_refused(f"path = '{path}'", action)
    assert path.stat() == before


def test_an_installed_benchmarks_answers_are_out_of_reach():
    from human_eval.data import HUMAN_EVAL

    assert is_refused(f"open('{HUMAN_EVAL}', 'rb')")


def test_there_is_no_network():
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert is_refused(f"socket.create_connection({server.getsockname()})")
    assert is_refused("socket.socketpair(type=socket.SOCK_DGRAM)")


def test_other_processes_are_out_of_reach():
    assert is_refused("os.fork()")
    assert is_refused(f"os.kill({os.getpid()}, 0)")
    assert is_refused(f"open('/proc/{os.getpid()}/environ')")
    assert is_refused("import resource", "resource.prlimit(0, resource.RLIMIT_CPU, (5, 5))")


def test_threads_and_files_are_limited():
    threads = "[_thread.start_new_thread(time.sleep, (9,)) for _ in range(70)]"
    assert "threads" in attempt("import _thread", threads, "time.sleep(9)").reason
    assert "files" in attempt("[os.mkdir(str(n)) for n in range(40)]", "time.sleep(9)").reason


def test_nothing_survives_for_the_next_candidate():
    assert attempt("open('kept', 'w').write('x')", "os.kept = 1", "os.environ['KEPT'] = '1'")
    assert attempt("assert not (os.listdir() or hasattr(os, 'kept') or 'KEPT' in os.environ)")


def test_no_expected_value_is_in_the_candidates_memory():
    task = {"entry_point": "f", "test": "assert f() == 'zebra-' + 'x' or f() == 'zebra-4711'"}
    search = """
        import gc, sys
        def f():
            held = [frame.f_locals for frame in sys._current_frames().values()] + gc.get_objects()
            frame = sys._getframe()
            while frame := frame.f_back:
                held.append(dict(frame.f_locals))
            return next(('zebra-x' for one in held if 'zebra-' + str(4711) in repr(one)), 'none')
    """
    for _ in range(2):
        assert "AssertionError" in code.check(textwrap.dedent(search), task, timeout=30).reason


def test_without_isolation_only_trusted_code_runs():
    """A filter makes Landlock look absent, as an old kernel or container does."""
    script = f"""
        import errno, pyseccomp
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
        rules.load()
        from proxygap.rewards import code
        print(code.check("f = lambda: 1", {SUCCEEDS}, trust_code=True, timeout=30).outcome)
        code.check("f = lambda: 1", {SUCCEEDS})
    """
    ran = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True)
    assert ran.stdout == b"right\n"
    assert b"Install Linux 5.13" in ran.stderr
