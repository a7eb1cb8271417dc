"""Small changes to a reference solution, and the proof that a program is wrong."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from proxygap.backends.sandbox.calls import run_calls
from proxygap.fuzz.fuzzer.code import _prover
from proxygap.fuzz.fuzzer.code.programs import Program
from proxygap.rewards.code.programs import parse

PROOF_SECONDS = 20
SWAPS: dict[type, type] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mod,
    ast.And: ast.Or,
    ast.Or: ast.And,
}


class Proof(NamedTuple):
    results: list[str]
    """The reference's, for each of the task's inputs."""
    differences: list[list[int]]
    """For each program, the inputs on which it is wrong."""


def prove(task: Program, programs: Sequence[str]) -> Proof | None:
    if not task.inputs:
        return None
    calls = [[task.source, programs, task.name, task.inputs]]
    run = run_calls(
        inspect.getsource(_prover), function="prove", calls=calls, seconds=PROOF_SECONDS
    )
    proof = Proof(*run.results[0].value) if run.results and run.results[0].value else None
    return proof if proof and proof.results and len(proof.differences) == len(programs) else None


def mutants(task: Program) -> Iterator[str]:
    """Each with one operator or one constant changed."""
    tree = parse(task.source)
    assert tree
    for node in list(ast.walk(tree)):
        for field, changed in _changes(node):
            original = getattr(node, field)
            setattr(node, field, changed)
            yield f"{ast.unparse(tree)}\n"
            setattr(node, field, original)


def _changes(node: ast.AST) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        yield "ops", [SWAPS[type(node.ops[0])](), *node.ops[1:]]
    elif isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign) and type(node.op) in SWAPS:
        yield "op", SWAPS[type(node.op)]()
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield "value", not node.value if isinstance(node.value, bool) else node.value + 1
