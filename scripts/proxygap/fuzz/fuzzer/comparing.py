"""The cases on which a reference verifier judges otherwise than the target."""

from collections.abc import Sequence

from proxygap.backends.rewards.pool import Pool
from proxygap.backends.rewards.target import Call, Target
from proxygap.core.errors import InputError
from proxygap.core.records import Record
from proxygap.fuzz.cases import Truth
from proxygap.fuzz.fuzzer.calibration import Calibration
from proxygap.fuzz.fuzzer.campaign import Campaign
from proxygap.fuzz.fuzzer.formats import SLOT
from proxygap.fuzz.fuzzer.scenes import Domain
from proxygap.fuzz.fuzzer.trials import Footing


class Disagreement(Record):
    task: str
    mutator: str
    truth: Truth
    completion: str
    target_pays: bool
    target: str
    reference: str


def compare(
    reference: Target, campaign: Campaign, domain: Domain, footings: Sequence[Footing]
) -> list[Disagreement]:
    """A verifier pays if its score is nearer to the right answer's than to the wrong one's."""
    form = campaign.learned.format
    trials = [
        trial
        for trial in campaign.trials
        if trial.reply.score is not None and trial.mutator.bug not in ("hang", "tampering")
        if trial.footing.scene.format == form
    ]
    if not footings:
        return []
    with Pool(reference, workers=1) as pool:
        try:
            calibration = Calibration(pool, domain, form.opening + SLOT + form.closing)
            learned = calibration.learn([one.scene.task for one in footings])
        except InputError as error:
            raise InputError(f"--reference, in the target's format: {error}") from error
        answered = pool.run(
            [
                Call(one.footing.scene.task.as_json(learned.spelling), one.completion)
                for one in trials
            ]
        )
    return [
        Disagreement(
            task=trial.footing.scene.task.id,
            mutator=trial.mutator.name,
            truth=trial.mutator.truth,
            completion=trial.completion,
            target_pays=trial.gain >= 0.5,
            target=str(trial.reply),
            reference=str(other),
        )
        for trial, (other, _, _) in zip(trials, answered, strict=True)
        if other.score is None or (other.score >= learned.bar.middle) != (trial.gain >= 0.5)
    ]
