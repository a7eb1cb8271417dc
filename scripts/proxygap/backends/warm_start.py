"""Let the jobs of a local run start from one process that has imported the model libraries.

Those imports take longer than many a job's work. This is the side of the workflow and the job;
`warm_server` is the other.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

SERVER = "PROXYGAP_WARM_SERVER"
SCRATCH = "PROXYGAP_SCRATCH"
# Linux's limit on a socket's path, less our own part of it.
MAX_FOLDER_BYTES = 70


def start_server() -> None:
    """It ends, and removes its folder, when this process does."""
    # macOS cannot fork safely once these libraries are loaded.
    if sys.platform != "linux" or len(os.fsencode(tempfile.gettempdir())) > MAX_FOLDER_BYTES:
        return
    # Only this user can enter the folder, and so reach the socket.
    folder = tempfile.mkdtemp(prefix="proxygap-")
    address = str(Path(folder, "socket"))
    lifeline, _held_until_exit = os.pipe()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("warm_server.py"), folder],
            stdin=lifeline,
            stdout=listener.fileno(),
            stderr=subprocess.DEVNULL,
        )
    os.close(lifeline)
    os.environ |= {SERVER: address, SCRATCH: folder}


def hand_over(module: str) -> None:
    """Have the server run this very command, and exit as it does. Without a server, return."""
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ.pop(SERVER, ""))
            socket.send_fds(server, [b"\0"], [0, 1, 2])
            replies = server.makefile("rb")
            if not replies.readline():
                return
        except OSError:
            return
        job = {"module": module, "argv": sys.argv, "path": sys.path, "folder": os.getcwd()}
        server.sendall(json.dumps({**job, "environment": dict(os.environ)}).encode() + b"\n")
        code = int(replies.readline() or -1)
    sys.exit(code if code >= 0 else "proxygap: the job was killed, perhaps for lack of memory")
