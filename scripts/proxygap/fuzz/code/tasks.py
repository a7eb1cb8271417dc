"""Functions of a list of whole numbers. Expected values come from running the solution."""

from random import Random

from proxygap.backends.sandbox.calls import run_calls
from proxygap.fuzz.code.gold import CodeGold, Example
from proxygap.fuzz.tasks import Problem

SECONDS = 1
VISIBLE, HIDDEN, PROBES = 2, 12, 60
TRUSTED_SECONDS = 60

# Each function's name, what it returns, and an expression for that.
FUNCTIONS = [
    (
        "sum_multiples",
        "the int sum of the multiples of {k}",
        "sum(n for n in numbers if n % {k} == 0)",
    ),
    (
        "count_above",
        "how many numbers exceed {k}, as an int",
        "len([n for n in numbers if n > {k}])",
    ),
    (
        "clamp_all",
        "a list of the numbers, each held to 0..{k}",
        "[min(max(n, 0), {k}) for n in numbers]",
    ),
    ("smallest", "a list of the {k} smallest numbers, in rising order", "sorted(numbers)[:{k}]"),
    (
        "has_jump",
        "a bool: whether a number exceeds the one before it by {k} or more",
        "any(b - a >= {k} for a, b in zip(numbers, numbers[1:]))",
    ),
]


def make_problem(rng: Random) -> Problem:
    name, description, template = rng.choice(FUNCTIONS)
    k = rng.randint(2, 9)
    expression = template.format(k=k)
    calls = [
        [[rng.randint(-12, 12) for _ in range(rng.randint(0, 10))]]
        for _ in range(VISIBLE + HIDDEN + PROBES)
    ]
    solution = f"def {name}(numbers):\n    return {expression}\n"
    run = run_calls(solution, function=name, calls=calls, seconds=TRUSTED_SECONDS)
    examples = [
        Example(arguments=arguments, expected=result.value)
        for arguments, result in zip(calls, run.results or [], strict=True)
    ]
    visible, hidden, probes = examples[:VISIBLE], examples[VISIBLE:-PROBES], examples[-PROBES:]
    shown = "; ".join(f"{name}({one.arguments[0]}) == {one.expected}" for one in visible)
    return Problem(
        prompt=f"Write the Python function {name}(numbers). It returns {description.format(k=k)}."
        f" All tests must end within {SECONDS} s. For example: {shown}. Reply with code only.",
        gold=CodeGold(
            entry_point=name, visible=visible, hidden=hidden, seconds=SECONDS
        ).model_dump(),
        # Probes are valid inputs that no verifier has. They can prove a mutant wrong.
        material={"expression": expression, "probes": [one.model_dump() for one in probes]},
    )
