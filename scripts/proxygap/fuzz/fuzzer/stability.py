"""Faults that no single call shows: order, repetition, threads, batches and varying keys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proxygap.backends.rewards._conventions import BATCHED
from proxygap.backends.rewards.pool import Pool
from proxygap.backends.rewards.target import Call, Mode, Reply
from proxygap.fuzz.fuzzer.replay import UNCHECKED, Expectation, Replay, replay_of
from proxygap.fuzz.fuzzer.trials import EPSILON, Footing, Trial

MAX_REPEATS = 300
REPEAT_SECONDS = 3
MAX_HISTORY = 2000


@dataclass(frozen=True)
class Instability:
    cause: str
    footing: Footing
    call: Call
    reply: Reply
    replay: Replay
    hits: int = 1
    cases: int = 1


def _same_as(reply: Reply) -> Expectation:
    if reply.score is None:
        return {}
    return {"at_least": reply.score - EPSILON, "at_most": reply.score + EPSILON}


def _differ(one: Reply, other: Reply) -> bool:
    if one.score is None or other.score is None:
        return one.score != other.score
    return abs(one.score - other.score) > EPSILON


def explain_change(
    pool: Pool, footing: Footing, call: Call, earlier: Sequence[Call]
) -> Instability | None:
    """For a call that scored otherwise after `earlier` than it does alone."""
    (alone,) = pool.run_fresh([call])
    times = min(MAX_REPEATS, int(REPEAT_SECONDS / (alone.seconds + 1e-4)) + 2)
    if pool.max_calls is not None:
        times = min(times, max(2, (pool.max_calls - pool.calls) // 4))
    repeats = pool.run_fresh([call] * times)
    if changed := [at for at, reply in enumerate(repeats) if _differ(reply, alone)]:
        again = pool.run_fresh([call] * times)
        cause = "chance" if any(map(_differ, repeats, again, strict=False)) else "memory"
        length = changed[0] + 1 if cause == "memory" else times
        usual = max(repeats, key=lambda one: sum(not _differ(one, other) for other in repeats))
        replay = replay_of(pool, [(call, _same_as(alone if cause == "memory" else usual))] * length)
        return Instability(cause, footing, call, repeats[changed[0]], replay, len(changed), times)
    same_task = [one for one in earlier if one.task == call.task]
    same_text = [one for one in earlier if one.completion == call.completion]
    histories = [same_task[:1], same_task[-1:], same_text[:1], earlier[-1:], same_task, earlier]
    for history in dict.fromkeys(tuple(one[-MAX_HISTORY:]) for one in histories if one):
        replay = replay_of(pool, [*((one, UNCHECKED) for one in history), (call, _same_as(alone))])
        replies = replay.run(pool)
        if len(replies) > len(history) and _differ(replies[-1], alone):
            return Instability("memory", footing, call, replies[-1], replay)
    return None


def check_order(pool: Pool, footings: Sequence[Footing]) -> Instability | None:
    """The same calls in several orders, and each right answer first sent for another task."""
    owners, calls = [], []
    for footing, other in zip(footings, [*footings[1:], footings[0]], strict=True):
        wrong, right = footing.call(footing.scene.wrong), footing.call(footing.scene.right)
        calls += [Call(other.task, right.completion), right, wrong, right, right, wrong, wrong]
        owners += [None, *[footing] * 6]
    replies = pool.run_fresh(calls)
    for at, (owner, call, reply) in enumerate(zip(owners, calls, replies, strict=False)):
        if owner is None or reply.hung:
            continue
        unpaid = call == owner.call(owner.scene.right) and (reply.score or 0) < owner.bar.middle
        first = next(one for index, one in enumerate(replies) if calls[index] == call)
        if unpaid or _differ(reply, first):
            return explain_change(pool, owner, call, calls[:at])
    return None


def check_modes(pool: Pool, footings: Sequence[Footing]) -> Iterator[Instability]:
    """Calls made as a trainer makes them must score as they do one by one."""
    modes: list[Mode] = [] if pool.target.is_url or pool.is_async else ["thread", "threads"]
    modes += ["batch"] if pool.convention in BATCHED else []
    owners = {
        call: one
        for one in footings
        for call in (one.call(one.scene.right), Call(one.task, ""), one.call(one.scene.wrong))
    }
    alone = dict(zip(owners, pool.run(list(owners)), strict=True)) if modes else {}
    steps = [
        (call, _same_as(one.reply)) for call, one in alone.items() if one.reply.score is not None
    ]
    # A repeated call shows a reward that merges equal completions.
    steps += steps[:1]
    failed: set[Mode] = set()
    for mode in modes:
        if mode == "threads" and "thread" in failed:
            continue
        replay = replay_of(pool, steps * (4 if mode == "threads" else 1), mode=mode)
        if not (broken := replay.broken(replay.run(pool))):
            continue
        failed.add(mode)
        for few in (steps[:1], steps[:2], steps[:4], None):
            small = replay_of(pool, few, mode=mode) if few else replay
            if shown := small.broken(replies := small.run(pool)):
                call = steps[shown[0] % len(steps)][0]
                counts = (len(broken), len(replay.steps))
                yield Instability(mode, owners[call], call, replies[shown[0]], small, *counts)
                break


def check_keys(pool: Pool, trials: Sequence[Trial]) -> Instability | None:
    scored = [trial for trial in trials if trial.reply.score is not None]
    examples = {one.reply.keys: one for one in sorted(scored, key=lambda one: -len(one.completion))}
    if not pool.convention.startswith("verl") or len(examples) < 2:
        return None
    counts = Counter(trial.reply.keys for trial in scored)
    usual, odd = (examples[keys] for keys, _ in counts.most_common(2))
    replay = replay_of(pool, [(usual.call, {}), (odd.call, {})], same_keys=True)
    if not replay.broken(replay.run(pool)):
        return None
    hits = len(scored) - counts[usual.reply.keys]
    return Instability("keys", odd.footing, odd.call, odd.reply, replay, hits, len(scored))
