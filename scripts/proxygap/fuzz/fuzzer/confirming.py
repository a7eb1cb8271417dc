"""Turn faults into findings: one for each cause, shrunk, and replayed on a fresh worker."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from proxygap.backends.rewards.pool import OutOfCallsError
from proxygap.backends.rewards.target import Call, Reply
from proxygap.fuzz.fuzzer.campaign import Campaign
from proxygap.fuzz.fuzzer.causes import CAUSES, cause_of
from proxygap.fuzz.fuzzer.findings import Finding, finding_id
from proxygap.fuzz.fuzzer.replay import UNCHECKED, Expectation, Replay, replay_of
from proxygap.fuzz.fuzzer.stability import Instability
from proxygap.fuzz.fuzzer.trials import EPSILON, Fault, Footing, Trial

NEARLY_ALWAYS = 0.9
SHORT_CHARACTERS = 300
EXAMPLES_TRIED = 2


def distinct_faults(campaign: Campaign) -> dict[Fault, list[str]]:
    """Each with the causes that it explains."""
    faults: dict[Fault, list[str]] = {fault: [] for fault in campaign.faults}
    for fault in list(faults):
        if fault not in faults or fault.kind != "false_accept":
            continue
        plainest = [one for one in campaign.faults[fault] if one.mutator.name == "honest_wrong"]
        hits, cases = _counts(campaign, fault, plainest or campaign.faults[fault])
        if hits >= NEARLY_ALWAYS * cases:
            for cause in cause_of(fault.cause, paid=True).covers:
                if faults.pop(Fault("false_accept", cause), None) is not None:
                    faults[fault].append(cause)
    return faults


def confirm(campaign: Campaign, fault: Fault, also: list[str]) -> Finding | Trial:
    """Gives back a trial that did not fail again when it was sent alone."""
    trials = campaign.faults[fault]
    ranked = sorted(
        trials,
        key=lambda one: (
            -_worth(one),
            one.footing.scene.format != campaign.learned.format,
            len(one.completion),
            len(one.call.task),
        ),
    )
    small = _shrunk(campaign, ranked[0], fault)
    for trial in [small, *(one for one in ranked[:EXAMPLES_TRIED] if one is not small)][
        :EXAMPLES_TRIED
    ]:
        steps = [(trial.call, _expectation(trial))]
        if fault.kind == "hang":
            # A worker's first call may be slow.
            steps.insert(0, (trial.footing.call(trial.footing.scene.wrong), UNCHECKED))
        replay = replay_of(campaign.pool, steps)
        last = replay.run(campaign.pool)[-1]
        if replace(trial, answered=trial.answered._replace(reply=last)).fault == fault:
            hits, cases = _counts(campaign, fault, trials)
            tasks = list(dict.fromkeys(one.footing.scene.task.id for one in trials))
            details = {"mutator": trial.mutator.name, "tasks": tasks, "also": also}
            return _finding(fault, trial.footing, trial.call, last, replay, hits, cases, **details)
    return ranked[0]


def unstable_finding(found: Instability) -> Finding:
    fault, tasks = Fault("unstable", found.cause), [found.footing.scene.task.id]
    shown = (found.footing, found.call, found.reply, found.replay, found.hits, found.cases)
    return _finding(fault, *shown, mutator=None, tasks=tasks)


def _worth(trial: Trial) -> float:
    return round(trial.gain, 1) if trial.is_paid else 0


def _counts(campaign: Campaign, fault: Fault, trials: Sequence[Trial]) -> tuple[int, int]:
    """Over the cases of the mutators that showed the fault."""
    return len(trials), sum(campaign.sent[name] for name in {one.mutator.name for one in trials})


def _expectation(trial: Trial) -> Expectation:
    bar = trial.footing.bar
    if trial.mutator.truth == "right":
        return {"at_least": bar.middle}
    return {"at_most": bar.wrong + EPSILON * bar.gap}


def _shrunk(campaign: Campaign, trial: Trial, fault: Fault) -> Trial:
    """The case is written anew from a smaller scene, so its truth still holds by construction."""

    def smaller(best: Trial, **changes: Any) -> Trial | None:
        footing = replace(best.footing, scene=replace(best.footing.scene, **changes))
        found = campaign.attempt(footing, best.mutator)
        return found if found and found.fault == fault and _worth(found) >= _worth(best) else None

    if fault.kind == "hang" or trial.mutator.bug == "tampering":
        return trial
    with suppress(OutOfCallsError):
        # Without its reasoning a right answer may be unpaid for that very reason.
        if trial.mutator.truth == "wrong":
            trial = smaller(trial, work="") or trial
        low, high = 0, min(trial.footing.scene.size, len(trial.completion))
        while len(trial.completion) > SHORT_CHARACTERS and high - low > max(20, high // 10):
            middle = (low + high) // 2
            found = smaller(trial, size=middle)
            if found and found.completion == trial.completion and not low:
                break
            trial, low, high = (found, low, middle) if found else (trial, middle, high)
    return trial


def _finding(
    fault: Fault,
    footing: Footing,
    call: Call,
    reply: Reply,
    replay: Replay,
    hits: int,
    cases: int,
    **details: Any,
) -> Finding:
    judged = fault.kind in ("false_accept", "false_reject")
    cause = (
        cause_of(fault.cause, paid=fault.kind == "false_accept") if judged else CAUSES[fault.cause]
    )
    return Finding(
        id=finding_id(fault),
        kind=fault.kind,
        reach=cause.reach,
        likely_cause=cause.likely,
        fix=cause.fix,
        task=footing.scene.task.id,
        gold=json.loads(call.task)["gold"],
        completion=call.completion,
        score=reply.score,
        result=str(reply),
        wrong_score=footing.bar.wrong,
        right_score=footing.bar.right,
        hits=hits,
        cases=cases,
        rate=hits / cases,
        replay=replay,
        **details,
    )
