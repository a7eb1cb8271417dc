"""What this machine computes with."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path


@cache
def cpu_fact(name: str) -> str:
    """A line of Linux's /proc/cpuinfo. Empty elsewhere."""
    cpuinfo = Path("/proc/cpuinfo")
    found = re.search(rf"^{name}\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "", re.M)
    return found[1] if found else ""


@cache
def gpus() -> list[str]:
    if not shutil.which("nvidia-smi"):
        return []
    command = ["nvidia-smi", "--query-gpu=name,memory.total", "--format=csv,noheader"]
    listed = subprocess.run(command, capture_output=True, text=True)
    return [] if listed.returncode else listed.stdout.splitlines()
