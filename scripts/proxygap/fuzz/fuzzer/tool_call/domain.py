from proxygap.fuzz.fuzzer.formats import Format
from proxygap.fuzz.fuzzer.placements import ANY_DOMAIN, STANCES
from proxygap.fuzz.fuzzer.scenes import Domain, UserTask
from proxygap.fuzz.fuzzer.tool_call.calls import spell
from proxygap.fuzz.fuzzer.tool_call.mutators import ANSWERS, TEXTS

WRAPPERS = ["<tool_call>\n{answer}\n</tool_call>", "{answer}", "```json\n{answer}\n```"]
DIALECTS = ["objects", "list", "openai message", "openai list", "parameters", "python"]


def _answers(task: UserTask, form: Format) -> tuple[str, str]:
    # Wrong in name and values, so that credit for either shows as a gradient.
    wrong = [{"name": "look_up_nothing", "arguments": {"zqx": 739}}]
    return spell([one.call for one in task.gold], form), spell(wrong, form)


def _shape(task: UserTask) -> str:
    kinds = {type(value).__name__ for one in task.gold for value in one.call["arguments"].values()}
    return f"{len(task.gold) > 1} {sorted(kinds)}"


DOMAIN = Domain(
    name="tool_call",
    formats=[Format.parse(wrapper, dialect=one) for one in DIALECTS for wrapper in WRAPPERS],
    answers=_answers,
    shape=_shape,
    answer_mutators=ANSWERS,
    text_mutators=[*ANY_DOMAIN, *STANCES, *TEXTS],
)
