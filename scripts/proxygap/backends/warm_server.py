"""Import the model libraries once, and fork for each job. See `warm_start`.

It imports nothing of proxygap, so each job still reads the code as it is at that time.
"""

import gc
import json
import multiprocessing
import os
import runpy
import select
import shutil
import signal
import socket
import sys
from typing import Any


def import_libraries() -> None:
    import pydantic.main  # noqa: F401
    import transformers.models.auto.modeling_auto
    import transformers.models.auto.tokenization_auto
    import transformers.models.bert.modeling_bert
    import transformers.pipelines  # noqa: F401
    from transformers.conversion_mapping import get_checkpoint_conversion_mapping

    # The first call compiles a thousand patterns.
    get_checkpoint_conversion_mapping("bert")  # type: ignore[no-untyped-call]


def serve() -> None:
    listener = socket.socket(fileno=os.dup(1))
    # The workflow's end closes the lifeline, whatever ended it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.disable()
    import_libraries()
    gc.freeze()
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        with listener.accept()[0] as connection:
            if not os.fork():
                try:
                    listener.close()
                    supervise(connection)
                finally:
                    os._exit(0)


def supervise(connection: socket.socket) -> None:
    """Fork the job, report how it ends, and kill it if its caller goes first."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for target, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(stream, target)
        os.close(stream)
    connection.sendall(b"ready\n")
    job = json.loads(connection.makefile("rb").readline())
    # It ends without unloading the libraries, which would take over a second.
    worker = multiprocessing.get_context("fork").Process(target=become, args=[job])
    worker.start()
    if worker.sentinel not in select.select([connection.fileno(), worker.sentinel], [], [])[0]:
        worker.kill()
    worker.join()
    connection.sendall(f"{worker.exitcode}\n".encode())


def become(job: dict[str, Any]) -> None:
    import torch

    gc.enable()
    os.environ.clear()
    os.environ |= job["environment"]
    os.chdir(job["folder"])
    sys.argv, sys.path[:] = job["argv"], job["path"]
    # OpenMP read its setting when the server loaded it.
    if threads := os.environ.get("OMP_NUM_THREADS"):
        torch.set_num_threads(int(threads))
    runpy.run_module(job["module"], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    try:
        serve()
    finally:
        shutil.rmtree(sys.argv[1])
