"""The errors that a user can fix, and how a process reports them."""

import difflib
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

EXIT_FINDINGS = 1
EXIT_BAD_INPUT = 2
EXIT_OTHER = 3


class InputError(Exception):
    """A fault of a whole file, column, model or setting."""


class RowError(Exception):
    """A fault that costs one row."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    known = sorted(choices)
    if close := difflib.get_close_matches(word.lower(), known, n=1):
        return f"did you mean '{close[0]}'?"
    return f"the choices are {', '.join(known)}"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failed write, as on a full disk, does not say which file it was for."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Turn an exception into a message and its exit code."""
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(EXIT_OTHER)
    except Exception:
        # Python's own code for a crash is 1, which here means "findings".
        traceback.print_exc()
        sys.exit(EXIT_OTHER)
