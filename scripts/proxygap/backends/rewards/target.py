"""A reward to call, and the calls and replies that pass between us."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import PositiveFloat, PositiveInt, field_validator

from proxygap.backends.rewards._conventions import CONVENTIONS, URL_CONVENTIONS
from proxygap.core.errors import InputError, did_you_mean
from proxygap.core.settings import Settings

Mode = Literal["main", "thread", "threads", "batch"]
"""One by one on the main thread, or on another; from several threads at once; as one batch."""


class Target(Settings):
    address: str
    """`file.py:function`, `module:function` or a URL."""
    python: str | None = None
    convention: str | None = None
    data_source: str | None = None
    kwargs: dict[str, Any] = {}
    timeout: PositiveFloat = 5
    memory_mb: PositiveInt = 4096

    @field_validator("convention")
    @classmethod
    def _known_convention(cls, name: str | None) -> str | None:
        if name is not None and name not in CONVENTIONS:
            raise ValueError(f"unknown convention '{name}'; {did_you_mean(name, CONVENTIONS)}")
        return name

    @property
    def is_url(self) -> bool:
        return self.address.startswith(("http://", "https://"))

    def interpreter(self) -> str:
        """Checks what can be checked without loading the reward."""
        place, colon, _ = self.address.rpartition(":")
        if self.is_url:
            if self.convention not in (None, *URL_CONVENTIONS):
                raise InputError(f"a URL takes the conventions {', '.join(URL_CONVENTIONS)}")
            if "@" in self.address.split("/")[2]:
                raise InputError("the URL holds a password; put the key in PROXYGAP_API_KEY")
        elif not colon:
            raise InputError(f"'{self.address}' must be file.py:function, module:function or a URL")
        elif place.endswith(".py") and not Path(place).is_file():
            raise InputError(f"{place}: no such file")
        if not (found := shutil.which(os.path.expanduser(self.python or sys.executable))):
            raise InputError(f"{self.python}: no such program; give the path of a Python")
        return found


class Call(NamedTuple):
    task: str
    """As JSON: `gold`, `prompt` and `columns`."""
    completion: str


class Reply(NamedTuple):
    score: float | None = None
    keys: str = ""
    """Of the dict that held the score, if one did."""
    error: str | None = None
    origin: str = ""
    """The same for errors of one cause."""
    hung: bool = False
    seconds: float = 0

    def __str__(self) -> str:
        if self.score is not None:
            return f"{self.score:g}"
        return f"no score in {self.seconds:g} s" if self.hung else str(self.error)
