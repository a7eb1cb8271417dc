"""One precision for all of a study, since scores with different signatures are never compared."""

from typing import cast

from proxygap.backends.cache import WORKFLOW_CACHE
from proxygap.backends.precision import Precision, fastest
from proxygap.core.records import replacing

REMEMBERED = WORKFLOW_CACHE / "precision"


def study_precision(asked: Precision, gpus: int) -> Precision:
    """A login node cannot see the GPUs, so their jobs get `auto` and choose for themselves."""
    return asked if asked != "auto" or gpus else _first_choice()


def remember_precision() -> None:
    """So that a study that moves to another machine goes on, and does not start over."""
    choice = _first_choice()
    with replacing(REMEMBERED) as file:
        file.write(choice)


def _first_choice() -> Precision:
    return cast(Precision, REMEMBERED.read_text("utf-8")) if REMEMBERED.exists() else fastest()
