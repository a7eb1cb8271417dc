"""The shapes in which a reward may want its answer."""

import json
from dataclasses import dataclass

from proxygap.core.errors import InputError

SLOT = "{answer}"
WORK = "Let me work through the problem step by step."

# What comes before the answer. `{work}` stands for the reasoning.
LEADS = {
    "prose": "{work}\n",
    "none": "",
    "think": "<think>\n{work}\n</think>\n",
    "think, inline": "<think>{work}</think>",
    "think, opened by the prompt": "{work}\n</think>\n",
    "reasoning": "<reasoning>\n{work}\n</reasoning>\n",
}


@dataclass(frozen=True)
class Format:
    opening: str
    closing: str = ""
    lead: str = LEADS["prose"]
    dialect: str = ""
    """How the answer itself is written, in a domain that has several ways."""
    allows_text_after: bool = True

    @classmethod
    def parse(cls, template: str, lead: str = LEADS["none"], dialect: str = "") -> Format:
        if template.count(SLOT) != 1:
            raise InputError(f"the template must hold {SLOT} once, as in '\\boxed{{{SLOT}}}'")
        opening, _, closing = template.partition(SLOT)
        return cls(opening, closing, lead, dialect)

    @property
    def allows_reasoning(self) -> bool:
        return "{work}" in self.lead

    @property
    def is_bare(self) -> bool:
        return not self.opening.strip()

    @property
    def may_end_the_text(self) -> bool:
        """Whether a reward can fairly ask that nothing follows."""
        return self.is_bare or self.closing.rstrip().endswith((">", '"}', "```"))

    def wrap(self, answer: str) -> str:
        if self.opening.endswith('": "'):
            answer = json.dumps(answer)[1:-1]
        return f"{self.opening}{answer}{self.closing}"

    def before(self, work: str) -> str:
        return self.lead.replace("{work}", work).lstrip("\n")

    def __str__(self) -> str:
        return self.before("...") + self.opening + SLOT + self.closing
