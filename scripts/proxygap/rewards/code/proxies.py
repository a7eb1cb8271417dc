"""Stand-ins for the candidate's functions, which tests call like any other."""

import builtins
from collections.abc import Callable
from typing import Any

from proxygap.backends.sandbox.candidates import Candidate
from proxygap.backends.sandbox.values import NotPlain

# These would end a test's loop, and not fail it.
_LOOP_ENDS = (StopIteration, StopAsyncIteration)


class Stop(BaseException):
    """The candidate cannot go on."""


class Proxies:
    def __init__(self, candidate: Candidate) -> None:
        self._candidate = candidate
        self.calls = 0
        self.bad_gold: str | None = None
        self.fault: str | None = None
        """Kept here as well, since a test may swallow any exception."""

    def function(self, name: str) -> Callable[..., Any]:
        return lambda *arguments, **keywords: self._call(name, arguments, keywords)

    def _call(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if self.fault:
            raise Stop
        try:
            reply = self._candidate.call(name, arguments, keywords)
        except NotPlain as error:
            self.bad_gold = f"a test passes a {error}, which is no plain value"
            raise Stop from error
        self.calls += 1
        if reply.kind == "returned":
            return reply.value
        kind = getattr(builtins, str(reply.value), None)
        is_error = isinstance(kind, type) and issubclass(kind, Exception)
        if reply.kind == "raised" and is_error and kind not in _LOOP_ENDS:
            assert kind
            raise kind(str(reply.text))
        self.fault = describe(reply.kind, reply.value, reply.text)
        raise Stop


def describe(kind: Any, type_name: Any, text: Any) -> str:
    if kind == "opaque":
        return f"it returned a {type_name!s:.60}, which is no plain value"
    if kind in ("raised", "failed"):
        return f"it raised {type_name!s:.60}: {text!s:.200}"
    return "it ended without answering"
