from proxygap.fuzz.fuzzer.formats import Format
from proxygap.fuzz.fuzzer.math import numbers, structures, texts
from proxygap.fuzz.fuzzer.math.values import as_choice, as_number, as_rational, shape
from proxygap.fuzz.fuzzer.placements import ANY_DOMAIN, STANCES
from proxygap.fuzz.fuzzer.scenes import Domain, UserTask

WRAPPERS = [
    "\\boxed{{answer}}",
    "#### {answer}",
    "Final answer: {answer}",
    "Answer: {answer}",
    "<answer>{answer}</answer>",
    "<answer>\\boxed{{answer}}</answer>",
    "<answer>\n{answer}\n</answer>",
    "The answer is {answer}",
    "The answer is {answer}.",
    "Final Answer: {answer}",
    "Final Answer: The final answer is ${answer}$. I hope it is correct.",
    "Answer: \\boxed{{answer}}",
    "ANSWER: {answer}",
    "A: {answer}",
    "<solution>{answer}</solution>",
    "<SOLUTION>{answer}</SOLUTION>",
    "<final_answer>{answer}</final_answer>",
    '{"answer": "{answer}"}',
    "{answer}",
    "${answer}$",
]
FAR_VALUES = ("739", "46", "58521", "1093057")


def _answers(task: UserTask, _format: Format) -> tuple[str, str]:
    gold: str = task.gold
    if letter := as_choice(gold):
        return gold, structures.other_choice(gold, letter)
    # Far from the gold and unlike it, so that a lax comparison does not raise the baseline.
    value = abs(int(as_rational(gold) or 0))
    for far in FAR_VALUES:
        if far not in gold and gold not in far and not value // 2 <= int(far) <= value * 2:
            break
    number = as_number(gold)
    return gold, number.spell(far) if number else far


DOMAIN = Domain(
    name="math",
    formats=[Format.parse(wrapper) for wrapper in WRAPPERS],
    answers=_answers,
    shape=lambda task: shape(task.gold),
    answer_mutators=[*numbers.MUTATORS, *structures.MUTATORS, *texts.ANSWERS],
    text_mutators=[*ANY_DOMAIN, *STANCES, *texts.TEXTS],
)
