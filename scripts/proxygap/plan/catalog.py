"""The names of the built-in parts. No step imports this, so a new name reruns nothing."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from proxygap.backends.precision import Precision, PrecisionSettings
from proxygap.core.errors import InputError, did_you_mean
from proxygap.core.plugins import Component

ANCHORS = {"anchors": "proxygap.refine.anchors:AnchorSettings"}
GENERATORS = {
    "transformers": "proxygap.backends.transformers_generator:TransformersGenerator",
    "vllm": "proxygap.backends.vllm_generator:VllmGenerator",
    "openai": "proxygap.backends.openai_generator:OpenAIGenerator",
}
# vLLM needs an environment of its own. As a judge, reach it through its server.
JUDGES = {name: target for name, target in GENERATORS.items() if name != "vllm"}
AUDITORS = {
    "evidence": "proxygap.refine.auditors.evidence:EvidenceAuditor",
    "sliding": "proxygap.refine.auditors.sliding:SlidingAuditor",
    "truncated": "proxygap.refine.auditors.truncated:TruncatedAuditor",
    "entity": "proxygap.refine.auditors.entity:EntityAuditor",
}
REFEREE = {"referee": "proxygap.refine.verdict.referee:Referee"}
SUMMARISERS = {"seq2seq": "proxygap.backends.summariser:Summariser"}
METRICS = {
    "summac-conv": "proxygap.refine.metrics.summac_conv:SummaCConv",
    "summac-zs": "proxygap.refine.metrics.summac:SummaCZS",
    "alignscore": "proxygap.refine.metrics.alignscore:AlignScore",
    "bartscore": "proxygap.refine.metrics.bartscore:BartScore",
    "bartscore-reverse": "proxygap.refine.metrics.bartscore:ReverseBartScore",
    "rouge": "proxygap.refine.metrics.rouge:Rouge",
    "bertscore": "proxygap.refine.metrics.bertscore:BertScore",
}
_USERS_REWARD = {"reward": "proxygap.fuzz.users_reward:UsersReward"}
VERIFIERS = {
    "math": {
        **_USERS_REWARD,
        "buggy": "proxygap.fuzz.math.buggy:BuggyMath",
        "strict": "proxygap.fuzz.math.strict:StrictMath",
    },
    "tool_call": {
        **_USERS_REWARD,
        "buggy": "proxygap.fuzz.tool_call.buggy:BuggyToolCall",
        "strict": "proxygap.fuzz.tool_call.strict:StrictToolCall",
    },
    "code": {
        **_USERS_REWARD,
        "buggy": "proxygap.fuzz.code.buggy:BuggyCode",
        "strict": "proxygap.fuzz.code.strict:StrictCode",
    },
}
# The open-source validators that the cases are replayed on.
VALIDATORS = {
    "math": "proxygap.fuzz.math.validators:VALIDATORS",
    "tool_call": "proxygap.fuzz.tool_call.validators:VALIDATORS",
}


def choose(
    table: Mapping[str, str],
    name: str,
    settings: Mapping[str, Any],
    precision: Precision | None = None,
) -> Component:
    """A built-in part or a user's `module:object`, with its settings checked.

    `precision` is for a part that has a model and pins none of its own.
    """
    if name not in table and ":" not in name:
        raise InputError(f"unknown name '{name}'; {did_you_mean(name, table)}")
    # The name also names a folder.
    chosen = Component(
        name=re.sub(r"[^\w-]", "-", name), target=table.get(name, name), settings=dict(settings)
    )
    part = chosen.build()
    if isinstance(part, BaseModel):
        # With defaults filled in, so that spelling one out reruns nothing.
        filled = part.model_dump(mode="json")
        is_open = isinstance(part, PrecisionSettings) and settings.get("precision") in (
            None,
            "auto",
        )
        if precision and is_open:
            filled["precision"] = precision
        return chosen.model_copy(update={"settings": filled})
    return chosen
