"""POST to a reward server. Part of the worker."""

from __future__ import annotations

import json
import os
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from typing import Any

KEY_VARIABLE = "PROXYGAP_API_KEY"
BUSY_STATUSES = (429, 503)
WAITS_SECONDS = (0.5, 1, 2, 4, 8)
MAX_REPLY_BYTES = 2**24


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would take the key to a server that the user did not name."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


_OPENER = urllib.request.build_opener(_NoRedirects)


def post(url: str, body: dict[str, Any], restart_clock: Callable[[float], None]) -> Any:
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        headers["Authorization"] = f"Bearer {key}"
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    waits = list(WAITS_SECONDS)
    while True:
        try:
            with _OPENER.open(request) as response:
                return json.loads(response.read(MAX_REPLY_BYTES))
        except urllib.error.HTTPError as error:
            if error.code not in BUSY_STATUSES or not waits:
                raise
            restart_clock(waits[0])
            time.sleep(waits.pop(0))
