"""An auditor, a metric or the referee, as a caller names it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proxygap.api.inputs import PathName
from proxygap.backends.cache import Cache
from proxygap.core.errors import InputError, did_you_mean
from proxygap.core.installation import require_extra
from proxygap.core.plugins import Component
from proxygap.plan import catalog
from proxygap.plan.environments import EXTRAS
from proxygap.plan.model_sets import COMMAND_SETS
from proxygap.plan.params import model_code_hash


@dataclass(frozen=True)
class Choice:
    name: str
    model: str | None
    models: str
    settings: Mapping[str, Any] | None
    cache: PathName | None

    def resolve(self, table: Mapping[str, str]) -> tuple[Component, Cache]:
        if self.models not in COMMAND_SETS:
            choices = did_you_mean(self.models, COMMAND_SETS)
            raise InputError(f"--models: unknown set '{self.models}'; {choices}")
        settings = {
            **COMMAND_SETS[self.models].defaults(self.name),
            **({"model": self.model} if self.model else {}),
            **(self.settings or {}),
        }
        part = catalog.choose(table, self.name, settings)
        if self.name in table:
            require_extra(
                "models", *(["rouge_score"] if self.name == "rouge" else EXTRAS["models"])
            )
        if not self.cache:
            return part, Cache()
        return part, Cache(Path(self.cache)).within(model_code_hash((part.target,)))
