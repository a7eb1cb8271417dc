"""The gold is a decimal, written out exactly."""

from decimal import Decimal
from random import Random

from proxygap.fuzz.tasks import Problem

INSTRUCTION = "End with one line of the form `Final answer: NUMBER`."


def make_problem(rng: Random) -> Problem:
    few, some, many = rng.randint(3, 19), rng.randint(20, 99), rng.randint(100, 900)
    price = Decimal(rng.randint(105, 2995)) / 100
    question, working, value, unit = rng.choice(
        [
            (
                f"A store has {few} crates of {some} apples, and {many} more. How many in all?",
                f"Multiply {few} by {some}, then add {many}.",
                Decimal(few * some + many),
                "apples",
            ),
            (
                f"A notebook costs {price} dollars. What do {few} of them cost, in dollars?",
                f"Multiply the price of {price} by {few}.",
                price * few,
                "dollars",
            ),
            (
                f"A diver starts {few} m above the sea and drops {many} m. What is her height now?",
                f"Take {many} away from {few}.",
                Decimal(few - many),
                "m",
            ),
            (
                f"A tank of {many} litres is {some}% full. How many litres does it hold?",
                f"Multiply {many} by {some} and divide by a hundred.",
                Decimal(many * some) / 100,
                "litres",
            ),
        ]
    )
    gold = f"{value.normalize():f}"
    return Problem(f"{question} {INSTRUCTION}", gold, {"working": working, "unit": unit})
