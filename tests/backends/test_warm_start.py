"""A job that the warm server runs must behave as one that runs by itself."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from proxygap.backends.warm_start import SERVER

OWNER = f"""
import os, sys
from proxygap.backends.warm_start import start_server
start_server()
print(os.environ["{SERVER}"], flush=True)
sys.stdin.read()
"""
JOB = """
import os, sys, time
from proxygap.backends.warm_start import hand_over
hand_over("job")
print("torch" in sys.modules, os.getpid(), os.environ["OWN"], os.getcwd(), sys.argv[1], flush=True)
if sys.argv[1] == "die":
    os.kill(os.getpid(), 9)
time.sleep(600 * (sys.argv[1] == "wait"))
print("a fault", file=sys.stderr)
sys.exit(2)
"""
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def start_job(folder, server, argument):
    (folder / "job.py").write_text(JOB)
    variables = os.environ | {SERVER: server, "OWN": "mine"}
    command = [sys.executable, "-m", "job", argument]
    return subprocess.Popen(command, cwd=folder, env=variables, **PIPES)


def wait_until(holds):
    for _ in range(6000):
        if holds():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


@pytest.mark.skipif(sys.platform != "linux", reason="the server runs on Linux alone")
def test_jobs_keep_their_own_setting_and_nothing_outlives_its_owner(tmp_path):
    with subprocess.Popen([sys.executable, "-c", OWNER], stdin=subprocess.PIPE, **PIPES) as owner:
        server = owner.stdout.readline().strip()

        failing = start_job(tmp_path, server, "fail")
        printed, errors = failing.communicate()
        is_warm, _, *own = printed.split()
        assert (is_warm, own) == ("True", ["mine", str(tmp_path), "fail"])
        assert (failing.returncode, errors) == (2, "a fault\n")

        dying = start_job(tmp_path, server, "die")
        assert "the job was killed" in dying.communicate()[1]
        assert dying.returncode == 1

        with start_job(tmp_path, server, "wait") as cancelled:
            worker = int(cancelled.stdout.readline().split()[1])
            cancelled.kill()
        wait_until(lambda: not psutil.pid_exists(worker))
        owner.kill()
    wait_until(lambda: not Path(server).parent.exists())

    alone = start_job(tmp_path, server, "fail")
    assert alone.communicate()[0].startswith("False")
    assert alone.returncode == 2
