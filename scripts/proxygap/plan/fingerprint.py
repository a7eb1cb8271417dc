"""Hash the code that a job would run, without importing it.

Snakemake does not rerun a job when an imported module changes, so each rule's params carry this.
"""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from proxygap.backends.cache import WORKFLOW_CACHE
from proxygap.core.errors import InputError
from proxygap.core.hashing import digest, sha256
from proxygap.core.records import Record, read_document, write_document

NOTES = WORKFLOW_CACHE / "modules.json"


class Module(Record):
    hash: str
    imports: tuple[str, ...]


class Notes(Record):
    """By the hash of each file's bytes. Parsing them all takes a third of an idle run."""

    modules: dict[str, Module] = {}


_parsed = Notes()


def save_notes() -> None:
    write_document(NOTES, _parsed)


def module_hashes(targets: Iterable[str]) -> dict[str, str]:
    """Of these modules and all that they import, at any depth, from outside the libraries."""
    names = [target.partition(":")[0] for target in targets]
    followed = {name.partition(".")[0] for name in names}
    hashes: dict[str, str] = {}
    while names:
        name = names.pop()
        if name in hashes or not (path := _find(name)):
            continue
        if name.partition(".")[0] in followed or not _is_library(name, path):
            module = _read(name, path)
            hashes[name] = module.hash
            names += [*module.imports, name.rpartition(".")[0]]
    return hashes


def file_hashes(path: Path) -> dict[str, str]:
    """Likewise, for a file that is loaded by its path."""
    module = _read(".".join(path.resolve().with_suffix("").parts[-2:]), path)
    own = [
        name for name in module.imports if (found := _find(name)) and not _is_library(name, found)
    ]
    return {**module_hashes(own), str(path): module.hash}


def _is_library(name: str, path: Path) -> bool:
    package = name.partition(".")[0]
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return package in sys.stdlib_module_names or (is_installed and package != "proxygap")


@cache
def _find(name: str) -> Path | None:
    # Not importlib's find_spec, which would import the packages above the module.
    for root in sys.path if name else []:
        base = os.path.join(root, *name.split("."))
        for path in (f"{base}/__init__.py", f"{base}.py"):
            if os.path.isfile(path):
                return Path(path)
    return None


@cache
def _saved_notes() -> Notes:
    with suppress(OSError, InputError):
        return read_document(Notes, NOTES)
    return Notes()


@cache
def _read(name: str, path: Path) -> Module:
    key = digest([name, path.name, sha256(path), sys.version])
    _parsed.modules[key] = _saved_notes().modules.get(key) or _parse(name, path)
    return _parsed.modules[key]


def _parse(name: str, path: Path) -> Module:
    tree = ast.parse(path.read_bytes(), path)
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    imports: list[str] = []
    for node in ast.walk(tree):
        imports += _imported(node, package)
        if isinstance(body := getattr(node, "body", None), list):
            # Docstrings, like comments and layout, change no result.
            body[:] = [statement for statement in body if not _is_docstring(statement)]
    return Module(hash=digest(ast.dump(tree)), imports=tuple(imports))


def _is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _imported(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield module
        yield from (f"{module}.{alias.name}" for alias in node.names)
