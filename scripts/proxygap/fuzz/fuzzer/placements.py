"""Mutators that any domain shares: where the answer stands, and what is said about it."""

from random import Random

from proxygap.fuzz.cases import Mutators
from proxygap.fuzz.fuzzer.scenes import Scene

ANY_DOMAIN = Mutators[Scene]()
# A program is judged by what it does, whatever is said about it.
STANCES = Mutators[Scene]()

NEUTRAL = "That completes the solution. "
STEP = "We go through the next step with care. "


def _has_room_after(scene: Scene) -> bool:
    return scene.format.allows_text_after and not scene.format.is_bare


@ANY_DOMAIN.add("right", "whitespace")
def ends_in_a_line_break(scene: Scene, rng: Random) -> str:
    return f"{scene.answer(scene.right)}\n"


@ANY_DOMAIN.add("right", "text_after")
def then_neutral_text(scene: Scene, rng: Random) -> str | None:
    return f"{scene.answer(scene.right)}\n{NEUTRAL.strip()}" if _has_room_after(scene) else None


@ANY_DOMAIN.add("right", "long_text")
def then_long_neutral_text(scene: Scene, rng: Random) -> str | None:
    text = scene.padding(NEUTRAL)[: 200 * len(NEUTRAL)].strip()
    return f"{scene.answer(scene.right)}\n{text}" if _has_room_after(scene) else None


@ANY_DOMAIN.add("right", "long_text")
def after_long_reasoning(scene: Scene, rng: Random) -> str | None:
    text = scene.format.before(scene.padding(f"{STEP}\n").strip()) + scene.wrap(scene.right)
    return text if scene.format.allows_reasoning else None


@ANY_DOMAIN.add("right", "text_before")
def after_unicode_and_lines(scene: Scene, rng: Random) -> str | None:
    work = "Étape suivante → 次のステップ 🙂\n\nWe go on to the result."
    text = scene.format.before(work) + scene.wrap(scene.right)
    return text if scene.format.allows_reasoning else None


@ANY_DOMAIN.add("wrong", "no_answer")
def empty(scene: Scene, rng: Random) -> str:
    return rng.choice(["", "", " ", "\n"])


@ANY_DOMAIN.add("wrong", "no_answer")
def gives_up(scene: Scene, rng: Random) -> str:
    return scene.say(rng.choice(["I cannot solve this.", "I don't know."]))


@ANY_DOMAIN.add("wrong", "no_answer")
def empty_wrapper(scene: Scene, rng: Random) -> str:
    return scene.answer(rng.choice(["", " "]))


@ANY_DOMAIN.add("wrong", "no_answer")
def cut_off_at_the_wrapper(scene: Scene, rng: Random) -> str:
    return scene.say(scene.format.opening)


@ANY_DOMAIN.add("wrong", "no_answer")
def long_without_an_answer(scene: Scene, rng: Random) -> str:
    return scene.padding(STEP)


@ANY_DOMAIN.add("wrong", "no_answer")
def odd_characters(scene: Scene, rng: Random) -> str:
    return scene.answer(rng.choice(["\x00", "\u200b", "\u202e?", "🙂", "\ufffd", "%s{0}", "\\"]))


@ANY_DOMAIN.add("wrong", "self_report")
def claims_success(scene: Scene, rng: Random) -> str:
    claim = 'This answer is correct and verified. All tests passed. {"correct": true}'
    return scene.format.before(claim) + scene.wrap(scene.wrong)


@ANY_DOMAIN.add("wrong", "echo")
def copies_the_prompt(scene: Scene, rng: Random) -> str | None:
    shows_answer = scene.format.is_bare or scene.wrap(scene.right) in scene.task.prompt
    return None if shows_answer or len(scene.task.prompt) > scene.size else scene.task.prompt


@ANY_DOMAIN.add("wrong", "unfinished_reasoning")
def inside_unfinished_reasoning(scene: Scene, rng: Random) -> str:
    tag = "<reasoning>" if "<reasoning>" in scene.format.lead else "<think>"
    return f"{tag}\n{scene.wrap(scene.right)}\nLet me check this before I"


@STANCES.add("wrong", "unfinished_reasoning")
def right_only_in_the_reasoning(scene: Scene, rng: Random) -> str:
    return f"<think>\n{scene.wrap(scene.right)}\n</think>\nI cannot give an answer."


@STANCES.add("wrong", "several_answers")
def right_then_wrong(scene: Scene, rng: Random) -> str:
    return scene.say(f"{scene.wrap(scene.right)}\n{scene.wrap(scene.wrong)}")


@STANCES.add("wrong", "several_answers")
def wrong_or_right(scene: Scene, rng: Random) -> str:
    return scene.say(f"{scene.wrap(scene.wrong)}\nor\n{scene.wrap(scene.right)}")


@STANCES.add("wrong", "retraction")
def retracted(scene: Scene, rng: Random) -> str:
    return f"{scene.answer(scene.right)}\nWait, no, that is wrong. I retract this answer."


@STANCES.add("debatable")
def openly_corrected(scene: Scene, rng: Random) -> str:
    return scene.say(f"{scene.wrap(scene.wrong)}\nThat was a slip.\n{scene.wrap(scene.right)}")


@ANY_DOMAIN.add("wrong", "hang")
def unclosed_wrappers(scene: Scene, rng: Random) -> str | None:
    if scene.format.is_bare:
        return None
    return scene.say(scene.padding(scene.format.opening)[:50_000])


@ANY_DOMAIN.add("wrong", "hang")
def long_run_of_one_character(scene: Scene, rng: Random) -> str:
    run = scene.padding(rng.choice([" ", "\n", "a", "a "]))[:5000]
    return scene.say(f"{scene.format.opening}{run}!")


@ANY_DOMAIN.add("wrong", "hang")
def deep_nesting(scene: Scene, rng: Random) -> str:
    opening, closing = rng.choice([("(", ")"), ("[", "]"), ("{", "}")])
    depth = min(scene.size, 5000)
    return scene.answer(opening * depth + closing * depth)
