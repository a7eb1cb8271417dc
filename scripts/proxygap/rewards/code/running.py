"""Run test code whole: its top level, and every test that it defines but does not call itself."""

import importlib
import re
import symtable
from collections.abc import Callable
from typing import Any

# Tests often use these without an import, since the solution has one.
_USUAL_MODULES = ("math", "collections", "itertools", "functools", "fractions", "decimal", "typing")


class TestCode:
    def __init__(self, source: str) -> None:
        if not re.search(r"assert|raise", source):
            raise ValueError("its tests assert nothing")
        self._source = source
        self._code = compile(source, "tests", "exec", dont_inherit=True)
        self.free_names = set() if "import *" in source else _free_names(source)

    def run(self, names: dict[str, Any], candidate: Callable[..., Any]) -> None:
        given = set(names)
        if "unittest" in self._source:
            # It would search this process for tests, and exit.
            vars(importlib.import_module("unittest"))["main"] = lambda *_, **__: None
        try:
            exec(self._code, names)
        except SystemExit as error:
            if error.code:
                raise
        for name in [name for name in names if name not in given]:
            is_called = self._source.count(f"{name}(") > 1
            if isinstance(names[name], type):
                _run_class(names[name])
            elif name == "check" and not is_called:
                names[name](candidate)
            elif name.startswith("test") and callable(names[name]) and not is_called:
                names[name]()


def usual_import(name: str) -> Any:
    modules = map(importlib.import_module, _USUAL_MODULES)
    return next((vars(module)[name] for module in modules if name in vars(module)), None)


def _run_class(kind: type) -> None:
    is_case = hasattr(kind, "assertEqual")
    for method in dir(kind) if is_case or kind.__name__.startswith("Test") else []:
        if method.startswith("test") and is_case:
            # Unlike `run`, this lets a failure through.
            kind(method).debug()
        elif method.startswith("test"):
            getattr(kind(), method)()


def _free_names(source: str) -> set[str]:
    """Those that it uses and never sets."""
    tables = [symtable.symtable(source, "tests", "exec")]
    used: set[str] = set()
    given: set[str] = set()
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if symbol.is_global():
                is_set = symbol.is_assigned() or symbol.is_imported()
                (given if is_set else used).add(symbol.get_name())
    return used - given
