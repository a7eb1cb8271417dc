"""What the fuzzer reports."""

import re
from typing import Any, Literal

from proxygap.core.records import Record
from proxygap.fuzz.fuzzer.causes import Reach
from proxygap.fuzz.fuzzer.replay import Replay
from proxygap.fuzz.fuzzer.trials import Fault, Kind


class Finding(Record):
    format: Literal[1] = 1
    id: str
    """The same in every run that finds this cause."""
    kind: Kind
    reach: Reach
    likely_cause: str
    fix: str
    task: str
    gold: Any
    completion: str
    mutator: str | None
    score: float | None
    result: str
    """The score, the error or the time-out, in words."""
    wrong_score: float
    right_score: float
    hits: int
    cases: int
    rate: float
    tasks: list[str]
    """All on which it was seen."""
    also: list[str] = []
    """Causes that were seen too, and follow from this one."""
    known: bool = False
    """Whether the baseline has it."""
    command: str = ""
    replay: Replay


def finding_id(fault: Fault) -> str:
    parts = dict.fromkeys(filter(None, fault))
    return re.sub(r"[^\w.]+", "-", "-".join(parts), flags=re.ASCII).strip("-")
