"""A tool's schema, through jsonschema, with BFCL's names for types."""

from decimal import Decimal
from typing import Any

from jsonschema import Draft202012Validator, validators
from referencing import Registry

from proxygap.rewards.verdict import BadGold

_TYPES = Draft202012Validator.TYPE_CHECKER.redefine_many(
    {
        "dict": lambda _, value: isinstance(value, dict),
        "tuple": lambda _, value: isinstance(value, list),
        "float": lambda checker, value: checker.is_type(value, "number"),
        "any": lambda _, value: True,
        "integer": lambda _, value: (
            type(value) is int or (type(value) in (Decimal, float) and _is_whole(Decimal(value)))
        ),
    }
)
_Validator = validators.extend(Draft202012Validator, type_checker=_TYPES)  # type: ignore[no-untyped-call]
# With the default one, jsonschema would download what a `$ref` points to.
_NO_DOWNLOADS: Registry[Any] = Registry()


def _is_whole(number: Decimal) -> bool:
    return number == number.to_integral_value()


def schema_fault(arguments: Any, schema: Any) -> str | None:
    try:
        error = next(_Validator(schema, registry=_NO_DOWNLOADS).iter_errors(arguments), None)
    except Exception as broken:  # jsonschema raises whatever a malformed schema leads to.
        raise BadGold(f"a tool's schema is broken: {broken!r:.200}") from broken
    return error and f"{error.json_path}: {error.message:.200}"
