from proxygap.fuzz.fuzzer.code.mutators import ANSWERS, function
from proxygap.fuzz.fuzzer.formats import Format
from proxygap.fuzz.fuzzer.placements import ANY_DOMAIN
from proxygap.fuzz.fuzzer.scenes import Domain

WRAPPERS = [
    "```python\n{answer}```",
    "{answer}",
    "<answer>\n```python\n{answer}```\n</answer>",
    "<code>\n{answer}</code>",
]

DOMAIN = Domain(
    name="code",
    formats=[Format.parse(wrapper) for wrapper in WRAPPERS],
    answers=lambda task, _: (task.gold.source, function(task.gold, "return 'zqx'")),
    shape=lambda task: f"{bool(task.gold.visible)}",
    answer_mutators=ANSWERS,
    text_mutators=ANY_DOMAIN,
)
