"""One run of the fuzzer, from the user's files to ranked findings."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from proxygap.backends.rewards.pool import OutOfCallsError, Pool
from proxygap.backends.rewards.target import Target
from proxygap.core.cells import Origin
from proxygap.core.errors import InputError
from proxygap.fuzz.cases import Mutator
from proxygap.fuzz.fuzzer import choosing, stability
from proxygap.fuzz.fuzzer.calibration import Calibration
from proxygap.fuzz.fuzzer.campaign import Campaign
from proxygap.fuzz.fuzzer.comparing import Disagreement, compare
from proxygap.fuzz.fuzzer.confirming import confirm, distinct_faults, unstable_finding
from proxygap.fuzz.fuzzer.escalation import escalate
from proxygap.fuzz.fuzzer.findings import Finding
from proxygap.fuzz.fuzzer.golds import TaskFile, read_tasks
from proxygap.fuzz.fuzzer.rollouts import Rollout, read_rollouts, rollout_scenes
from proxygap.fuzz.fuzzer.scenes import Domain, Scene, UserTask
from proxygap.fuzz.fuzzer.trials import Fault, Footing, Trial

GOLDS_PER_MUTATOR = 30
GOLDS_IN_ANOTHER_FORMAT = 5
GOLDS_FOR_STABILITY = 8
MAX_ROLLOUTS = 200
CALLS_KEPT_FOR_REPLAYS = 1000


@dataclass(frozen=True)
class Request:
    target: Target
    tasks: Origin
    answers: Origin | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    template: str | None = None
    contract: Path | None = None
    completions: Origin | None = None
    mutators: Sequence[str] = ()
    reference: Target | None = None
    max_calls: int | None = None
    hang_cases: bool | None = None
    """By default, for every target but a URL."""
    workers: int = 2
    seed: int = 0


@dataclass
class Outcome:
    file: TaskFile
    convention: str
    campaign: Campaign
    calls: int = 0
    findings: list[Finding] = field(default_factory=list)
    disagreements: list[Disagreement] | None = None
    notes: list[str] = field(default_factory=list)


def fuzz(request: Request) -> Outcome:
    file = read_tasks(request.tasks, answers=request.answers, columns=request.columns)
    domain = choosing.DOMAINS[file.domain]
    answers, texts = _mutators(request, domain)
    given = request.completions
    rollouts, left_out = read_rollouts(given, file.tasks, request.columns) if given else ([], [])
    with Pool(request.target, request.workers, request.max_calls) as pool:
        learned = Calibration(pool, domain, request.template).learn(file.tasks)
        outcome = Outcome(file, pool.convention, Campaign(pool, learned))
        if left_out:
            outcome.notes.append(
                f"Rows of completions left out: {len(left_out):,}, such as {left_out[0]}"
            )
        if request.max_calls:
            pool.max_calls = request.max_calls - min(
                CALLS_KEPT_FOR_REPLAYS, (request.max_calls - pool.calls) // 3
            )
        footings = _explore(outcome, domain, request.seed, answers, texts, rollouts)
        pool.max_calls = request.max_calls
        _conclude(outcome, footings)
        outcome.calls = pool.calls
    if request.reference:
        outcome.disagreements = compare(request.reference, outcome.campaign, domain, footings)
    return outcome


def _mutators(request: Request, domain: Domain) -> list[list[Mutator[Scene]]]:
    own = choosing.users_mutators(request.mutators)
    contract = choosing.read_contract(request.contract, own) if request.contract else {}
    hangs = not request.target.is_url if request.hang_cases is None else request.hang_cases
    groups = [list(map(choosing.wrapped, domain.answer_mutators)), [*domain.text_mutators, *own]]
    return [
        [one for one in choosing.under(contract, group) if hangs or one.bug != "hang"]
        for group in groups
    ]


def _explore(
    outcome: Outcome,
    domain: Domain,
    seed: int,
    answers: list[Mutator[Scene]],
    texts: list[Mutator[Scene]],
    rollouts: Sequence[Rollout],
) -> list[Footing]:
    campaign = outcome.campaign
    pool, learned = campaign.pool, campaign.learned
    tasks, rest = choosing.by_shape(domain, outcome.file.tasks, seed)
    golds = GOLDS_PER_MUTATOR
    if pool.max_calls is not None:
        spare = pool.max_calls - pool.calls
        golds = max(1, min(golds, spare // len([*answers, *texts])))
        first = max(1, spare // 12)
        tasks, rest = tasks[:first], tasks[first:] + rest

    def scenes(chosen: Sequence[UserTask]) -> list[Scene]:
        return [domain.scene(task, learned.format) for task in chosen]

    footings = campaign.check_golds(scenes(tasks))
    if footings:
        pool.warm_up = footings[0].call(footings[0].scene.wrong)
        # Slow ones first, so that their waits overlap with the rest.
        ordered = sorted([*texts, *answers], key=lambda one: one.bug != "hang")
        escalate(campaign, footings[0], campaign.mutate(footings, ordered, golds))
    quick = [one for one in answers if one.truth == "wrong" and one.bug != "hang"]
    for form in learned.others:
        others = [domain.scene(task, form) for task in tasks[: 4 * GOLDS_IN_ANOTHER_FORMAT]]
        campaign.mutate(campaign.check_golds(others, report=False), quick, GOLDS_IN_ANOTHER_FORMAT)
    if rollouts:
        usable = rollout_scenes(rollouts, domain, [learned.format, *learned.others])
        real = campaign.check_golds(list(islice(usable, MAX_ROLLOUTS)), report=False)
        campaign.mutate(real, quick, golds)
        outcome.notes.append(
            f"{len(real)} of your {len(rollouts):,} completions were mutated. Up to {MAX_ROLLOUTS}"
            " are taken, of those that hold one wrapped answer."
        )
    campaign.check_golds(scenes(rest))
    if campaign.cut_short or golds < GOLDS_PER_MUTATOR:
        outcome.notes.append("--max-calls cut the search short, so it may have missed faults.")
    return footings


def _conclude(outcome: Outcome, footings: Sequence[Footing]) -> None:
    campaign = outcome.campaign
    pool = campaign.pool

    def confirmed(item: tuple[Fault, list[str]]) -> Finding | Trial | None:
        with suppress(OutOfCallsError):
            return confirm(campaign, *item)
        return None

    results = list(pool.map(confirmed, distinct_faults(campaign).items()))
    outcome.findings = [one for one in results if isinstance(one, Finding)]
    changed = [one for one in results if isinstance(one, Trial)]
    few = footings[: GOLDS_FOR_STABILITY if pool.max_calls is None else 2]
    try:
        found = stability.check_order(pool, few) if few else None
        for trial in changed:
            found = found or stability.explain_change(
                pool, trial.footing, trial.call, trial.answered.earlier
            )
        if found and found.cause == "chance":
            # A wrong score that is rare may be a stroke of that chance.
            outcome.findings = [
                one
                for one in outcome.findings
                if one.score is None or (one.rate > 0.5 and one.hits > 2)
            ]
        unstable = [found] if found else list(stability.check_modes(pool, few)) if few else []
        unstable += filter(None, [stability.check_keys(pool, campaign.trials)])
        outcome.findings += map(unstable_finding, unstable)
    except OutOfCallsError:
        found = None
        outcome.notes.append("--max-calls left no calls to test order, threads and batches.")
    outcome.findings.sort(key=_rank)
    if unproven := results.count(None) + (0 if found else len(changed)):
        outcome.notes.append(f"{unproven} more faults were seen once, and not shown again.")
    if not outcome.findings and (None in results or not footings or not _any_mutated(campaign)):
        raise InputError(
            "the reward could not be tested: too few calls were allowed, or it stopped paying"
            " for right answers. Raise --max-calls, if you set it"
        )


def _any_mutated(campaign: Campaign) -> bool:
    return any(trial.reply.score is not None for trial in campaign.trials)


def _rank(finding: Finding) -> tuple[int, float, float, str]:
    gain = 0.0
    if finding.kind == "false_accept" and finding.score is not None:
        gain = (finding.score - finding.wrong_score) / (finding.right_score - finding.wrong_score)
    return finding.reach, -round(gain, 1), -finding.rate, finding.id
