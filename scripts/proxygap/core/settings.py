"""Settings that refuse a key they do not know."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from proxygap.core.errors import did_you_mean


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            unknown = [
                f"unknown key '{key}'; {did_you_mean(str(key), cls.model_fields)}"
                for key in values
                if key not in cls.model_fields
            ]
            if unknown:
                raise ValueError(" ".join(unknown))
        return values


def explain(error: ValidationError) -> str:
    """Each fault with the dotted path of its key."""
    faults = []
    for fault in error.errors():
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] not in ("value_error", "missing"):
            message += f", not {fault['input']!r}"
        path = ".".join(map(str, fault["loc"]))
        faults.append(f"{path}: {message}" if path else message)
    return "\n  ".join(faults)
