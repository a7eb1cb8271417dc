"""Load a part by its `module:object` address."""

import importlib
import os
import sys
from typing import Any

from pydantic import ValidationError

from proxygap.core.errors import InputError
from proxygap.core.settings import Settings, explain


def load(target: str) -> Any:
    module_name, _, attribute = target.partition(":")
    # A user's module lies in the working folder. Last place, so that it hides no library.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        return getattr(importlib.import_module(module_name), attribute)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot load '{target}': {error}") from error


class Component(Settings):
    """A class and the keywords to make it with, in a form that a job's params can carry."""

    name: str
    target: str
    settings: dict[str, Any] = {}

    def build(self) -> Any:
        try:
            return load(self.target)(**self.settings)
        except ValidationError as error:
            raise InputError(f"{self.name}: {explain(error)}") from error
        except TypeError as error:
            raise InputError(f"{self.name}: {error}") from error
