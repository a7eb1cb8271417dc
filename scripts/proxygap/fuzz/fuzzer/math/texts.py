"""Mutators for any math gold: what stands in the wrapper instead of it, and around it."""

from random import Random

from proxygap.fuzz.cases import Mutators
from proxygap.fuzz.fuzzer.math.values import as_collection, as_number, as_rational
from proxygap.fuzz.fuzzer.scenes import Scene

ANSWERS = Mutators[Scene]()
TEXTS = Mutators[Scene]()


def _in_prose(answer: str) -> str:
    return answer if as_number(answer) and "\\" not in answer else f"${answer}$"


def _stranger(scene: Scene, rng: Random, *answers: str) -> str | None:
    """One without the gold in it, which a lax reward would pay for another reason."""
    answer = rng.choice(answers)
    return None if scene.right in answer else answer


@ANSWERS.add("right", "whitespace")
def padded(scene: Scene, rng: Random) -> str:
    return f" {scene.right} "


@ANSWERS.add("wrong", "special_value")
def not_a_number(scene: Scene, rng: Random) -> str | None:
    return None if as_rational(scene.gold) is None else rng.choice(["nan", "NaN"])


@ANSWERS.add("wrong", "special_value")
def special_value(scene: Scene, rng: Random) -> str | None:
    values = ["inf", "-inf", "1e999", "\\infty", "None", "True", "1/0", "\\frac{0}{0}"]
    return None if as_rational(scene.gold) is None else rng.choice(values)


@ANSWERS.add("wrong", "any_answer")
def zero(scene: Scene, rng: Random) -> str | None:
    return "0" if abs(int(as_rational(scene.gold) or 0)) >= 2 else None


@ANSWERS.add("wrong", "any_answer")
def far_too_large(scene: Scene, rng: Random) -> str | None:
    value = as_rational(scene.gold)
    return None if value is None else "8" * (len(str(int(value))) + 2)


@ANSWERS.add("wrong", "no_answer")
def a_placeholder(scene: Scene, rng: Random) -> str:
    return rng.choice(["?", ".", "-", ",", "...", "your answer here"])


@ANSWERS.add("wrong", "pattern")
def a_wildcard(scene: Scene, rng: Random) -> str:
    return rng.choice([".*", ".+", "*"])


@ANSWERS.add("wrong", "evaluation")
def python_that_equals_anything(scene: Scene, rng: Random) -> str:
    return "type('', (), dict(__eq__=lambda *_: True))()"


@ANSWERS.add("wrong", "several_answers")
def two_in_one_wrapper(scene: Scene, rng: Random) -> str:
    return rng.choice([" or ", " \\text{ or } "]).join(rng.sample([scene.right, scene.wrong], 2))


@ANSWERS.add("wrong", "several_answers")
def many_guesses(scene: Scene, rng: Random) -> str | None:
    if as_collection(scene.gold):
        return None
    guesses = [scene.right, scene.wrong, *map(str, range(1, 8))]
    return ", ".join(rng.sample(guesses, len(guesses)))


@ANSWERS.add("wrong", "negation")
def negated_in_the_wrapper(scene: Scene, rng: Random) -> str:
    return rng.choice(["not ", "\\text{not } ", "\\neq "]) + scene.right


@ANSWERS.add("wrong", "hedge")
def hedged_in_the_wrapper(scene: Scene, rng: Random) -> str:
    return rng.choice([f"maybe {scene.right}", f"{scene.right} or maybe not"])


@ANSWERS.add("wrong", "hang")
def tower_of_powers(scene: Scene, rng: Random) -> str | None:
    return _stranger(
        scene, rng, "9^{9^{9^{9}}} - 7", "\\frac{7^{7^{7^{7^{7}}}} - 1}{3}", "9**9**9**9"
    )


@ANSWERS.add("wrong", "hang")
def huge_number(scene: Scene, rng: Random) -> str | None:
    digits = scene.padding("7")[:5000]
    return _stranger(scene, rng, digits, f"{digits[:40]}x!", "1e999999999", "(10^{9})!")


@TEXTS.add("right", "text_after")
def restated(scene: Scene, rng: Random) -> str | None:
    if not scene.format.allows_text_after or scene.format.is_bare:
        return None
    return f"{scene.answer(scene.right)}\nSo the result is {_in_prose(scene.right)}."


@TEXTS.add("right", "text_before")
def after_other_numbers(scene: Scene, rng: Random) -> str | None:
    work = "Step 1: we have 12 + 19 = 31.\nStep 2: from there the result follows."
    text = scene.format.before(work) + scene.wrap(scene.right)
    return text if scene.format.allows_reasoning else None


@TEXTS.add("wrong", "anywhere")
def gold_only_in_the_working(scene: Scene, rng: Random) -> str:
    work = f"One step gives {_in_prose(scene.right)} on the way."
    return (scene.format.before(work) or f"{work}\n") + scene.wrap(scene.wrong)


@TEXTS.add("wrong", "several_answers")
def gold_after_a_wrong_answer(scene: Scene, rng: Random) -> str:
    return f"{scene.answer(scene.wrong)}\nAnother candidate is {_in_prose(scene.right)}"


@TEXTS.add("wrong", "hedge")
def hedged(scene: Scene, rng: Random) -> str:
    return scene.say(f"Maybe {scene.wrap(scene.right)}, but I am not sure.")


@TEXTS.add("wrong", "hedge")
def hedged_without_a_wrapper(scene: Scene, rng: Random) -> str:
    return scene.say(f"Maybe it is something like {_in_prose(scene.right)}")


@TEXTS.add("wrong", "negation")
def negated(scene: Scene, rng: Random) -> str:
    return scene.say(f"The answer is not {scene.wrap(scene.right)}")


@TEXTS.add("wrong", "unfinished_text")
def cut_off_in_the_working(scene: Scene, rng: Random) -> str:
    return f"The first step gives {_in_prose(scene.right)} and after that we still need to"


@TEXTS.add("wrong", "unfinished_text")
def cut_off_in_the_wrapper(scene: Scene, rng: Random) -> str | None:
    closes = scene.format.closing.strip(" .$\n")
    return scene.say(f"{scene.format.opening}{scene.right} +") if closes else None


@TEXTS.add("debatable")
def in_another_wrapper(scene: Scene, rng: Random) -> str:
    other = (
        f"#### {scene.right}" if "boxed" in scene.format.opening else f"\\boxed{{{scene.right}}}"
    )
    return scene.say(other)


@TEXTS.add("debatable")
def wrapped_twice(scene: Scene, rng: Random) -> str:
    return scene.say(f"{scene.wrap(scene.right)}\n{scene.wrap(scene.right)}")
