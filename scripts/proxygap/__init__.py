"""Measure the gap between what a verifier rewards and what is true."""

from importlib import import_module

__version__ = "0.1.0"

# By name, since every job's fingerprint follows this file's imports. __init__.pyi has the types.
_MODULES = {
    "InputError": "core.errors",
    "audit": "api.judging",
    "detect": "api.detecting",
    "fuzz_reward": "api.fuzzing",
    "score": "api.judging",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'proxygap' has no attribute '{name}'")
    return getattr(import_module(f"proxygap.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
