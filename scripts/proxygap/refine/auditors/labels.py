"""AnchorSum's rule: a sentence is flagged unless entailment is the top label."""

from proxygap.backends.nli import Judgement


def objection(judgement: Judgement) -> str | None:
    if judgement.entailment >= max(judgement.neutral, judgement.contradiction):
        return None
    if judgement.contradiction > judgement.neutral:
        return "The sources contradict this sentence"
    return "The sources do not support this sentence"
