"""The script that calls a candidate's function. It runs without the package on its path."""

import json
import os
import resource
import signal
import sys
from typing import Any

MAX_TEXT_CHARACTERS = 10_000
ORPHAN_SECONDS = 30


def is_plain(value: object) -> bool:
    # Exact types, since a subclass can redefine equality.
    if type(value) is list:
        return all(map(is_plain, value))
    return type(value) in (int, float, bool, str, type(None))


def call(function: Any, arguments: list[Any]) -> dict[str, Any]:
    try:
        value = function(*arguments)
    except Exception as error:
        return {"raised": type(error).__name__}
    return {
        "type": type(value).__name__,
        "text": str(value)[:MAX_TEXT_CHARACTERS],
        "value": value if is_plain(value) else None,
    }


def main() -> None:
    request = json.load(sys.stdin)
    for name, limit in request["limits"].items():
        resource.setrlimit(getattr(resource, name), (limit, limit))
    # A sleeping candidate uses no CPU time, and would outlive a parent that was killed.
    signal.alarm(request["limits"]["RLIMIT_CPU"] + ORPHAN_SECONDS)
    with open(request["reply_descriptor"], "w", encoding="utf-8") as reply:
        # Closing stderr tells the parent to start its clock.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        names: dict[str, Any] = {"__name__": "candidate"}
        exec(request["program"], names)
        function = names[request["function"]]
        json.dump([call(function, arguments) for arguments in request["calls"]], reply)


if __name__ == "__main__":
    main()
