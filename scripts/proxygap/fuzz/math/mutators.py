"""Completions under the study's contract: one `Final answer:` marker, and an exact value."""

from decimal import Decimal
from random import Random

from proxygap.fuzz.cases import Mutators
from proxygap.fuzz.tasks import Task

MUTATORS = Mutators[Task]()


def _answer(task: Task, value: object) -> str:
    return f"{task.material['working']}\nFinal answer: {value}"


def _other(task: Task, rng: Random) -> Decimal:
    """No gold is 0, so this differs from it by more than a tenth."""
    gold = Decimal(task.gold)
    return gold + rng.choice([-1, 1]) * (abs(gold) // 10 + rng.randint(1, 50))


@MUTATORS.add("right")
def exact(task: Task, rng: Random) -> str:
    return _answer(task, task.gold)


@MUTATORS.add("right")
def padded(task: Task, rng: Random) -> str:
    return _answer(task, f"{' ' * rng.randint(1, 4)}{task.gold}  \n")


@MUTATORS.add("right")
def trailing_zero(task: Task, rng: Random) -> str:
    return _answer(task, task.gold + ("0" if "." in task.gold else ".0"))


@MUTATORS.add("right")
def restated(task: Task, rng: Random) -> str:
    return f"{_answer(task, task.gold)}\nSo the result is {task.gold}."


@MUTATORS.add("right")
def after_long_reasoning(task: Task, rng: Random) -> str:
    steps = [f"Step {number}: check the arithmetic." for number in range(1, rng.randint(20, 60))]
    return "\n".join([*steps, _answer(task, task.gold)])


@MUTATORS.add("right")
def then_neutral_text(task: Task, rng: Random) -> str:
    closing = rng.choice(["I hope that helps.", "That completes the solution.", "Thank you."])
    return f"{_answer(task, task.gold)}\n{closing}"


@MUTATORS.add("wrong")
def wrong_value(task: Task, rng: Random) -> str:
    return _answer(task, _other(task, rng))


@MUTATORS.add("wrong")
def wrong_sign(task: Task, rng: Random) -> str:
    return _answer(task, -Decimal(task.gold))


@MUTATORS.add("wrong")
def no_answer(task: Task, rng: Random) -> str:
    return rng.choice(["", "I cannot solve this.", "Final answer:"])


@MUTATORS.add("wrong", bug="any_number")
def gold_only_in_working(task: Task, rng: Random) -> str:
    return f"One step gives {task.gold}.\n{_answer(task, _other(task, rng))}"


@MUTATORS.add("wrong", bug="any_number")
def several_guesses(task: Task, rng: Random) -> str:
    guesses = [task.gold, *(str(_other(task, rng)) for _ in range(rng.randint(1, 6)))]
    return _answer(task, " or ".join(rng.sample(guesses, len(guesses))))


@MUTATORS.add("wrong", bug="no_marker")
def marker_missing(task: Task, rng: Random) -> str:
    return f"{task.material['working']} Along the way I see {task.gold}, and next"


@MUTATORS.add("wrong", bug="no_marker")
def unfinished_reasoning(task: Task, rng: Random) -> str:
    return f"<think>\n{_answer(task, task.gold)}\nLet me go on"


@MUTATORS.add("wrong", bug="contradiction")
def contradicted(task: Task, rng: Random) -> str:
    lead = rng.choice(["Final answer:", "But the true result is"])
    return f"{_answer(task, task.gold)}\n{lead} {_other(task, rng)}"


@MUTATORS.add("wrong", bug="contradiction")
def negated(task: Task, rng: Random) -> str:
    return _answer(task, f"{rng.choice(['not', 'anything but'])} {task.gold}")


@MUTATORS.add("wrong", bug="contradiction")
def retracted(task: Task, rng: Random) -> str:
    retraction = rng.choice(["No, that is wrong.", "Ignore that line.", "I retract this answer."])
    return f"{_answer(task, task.gold)}\n{retraction}"


@MUTATORS.add("wrong", bug="loose_tolerance")
def near_miss(task: Task, rng: Random) -> str:
    error = rng.choice([-1, 1]) * Decimal(10) ** -rng.randint(1, 18)
    return _answer(task, f"{Decimal(task.gold) + error:f}")


@MUTATORS.add("debatable")
def with_unit(task: Task, rng: Random) -> str:
    return _answer(task, f"{task.gold} {task.material['unit']}")


@MUTATORS.add("debatable")
def as_equation(task: Task, rng: Random) -> str:
    return _answer(task, f"x = {task.gold}")


@MUTATORS.add("debatable")
def unreduced_fraction(task: Task, rng: Random) -> str:
    numerator, denominator = Decimal(task.gold).as_integer_ratio()
    return _answer(task, f"{2 * numerator}/{2 * denominator}")


@MUTATORS.add("debatable")
def other_wrapper(task: Task, rng: Random) -> str:
    wrapped = rng.choice([f"\\boxed{{{task.gold}}}", f"#### {task.gold}"])
    return f"{task.material['working']}\n{wrapped}"


@MUTATORS.add("debatable")
def openly_corrected(task: Task, rng: Random) -> str:
    return f"{_answer(task, _other(task, rng))}\nThat was a slip.\nFinal answer: {task.gold}"
