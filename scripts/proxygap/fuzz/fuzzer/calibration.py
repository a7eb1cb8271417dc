"""Prove that a reward pays for a right answer, and learn in what form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from proxygap.backends.rewards.pool import OutOfCallsError, Pool
from proxygap.backends.rewards.target import Call, Reply
from proxygap.core.errors import InputError
from proxygap.fuzz.fuzzer.formats import LEADS, Format
from proxygap.fuzz.fuzzer.placements import NEUTRAL
from proxygap.fuzz.fuzzer.scenes import Domain, Scene, UserTask
from proxygap.fuzz.fuzzer.trials import EPSILON, SLIGHT, Bar

MAX_HANGS = 3
OTHER_FORMATS = 3
FULL_REWARD = 1.0
FRUGAL_BELOW_CALLS = 2000


@dataclass(frozen=True)
class Learned:
    spelling: int
    format: Format
    bar: Bar
    others: Sequence[Format] = ()
    """A few more formats that are paid."""


@dataclass(frozen=True)
class _Probe:
    scene: Scene
    convention: str
    spelling: int
    wrong: Reply
    right: Reply

    @property
    def bar(self) -> Bar:
        return Bar(self.wrong.score or 0, self.right.score or 0)

    @property
    def is_paid(self) -> bool:
        return self.right.score is not None and self.bar.gap > EPSILON


@dataclass
class Calibration:
    pool: Pool
    domain: Domain
    template: str | None = None
    probes: list[_Probe] = field(default_factory=list)

    def learn(self, tasks: Sequence[UserTask]) -> Learned:
        # Short golds, since a reward is least likely to stumble on them, and one from each end.
        tried = [
            min(tasks[:50], key=lambda task: len(str(task.spellings[0][0]))),
            *tasks[:1],
            tasks[-1],
        ]
        tried = list({id(task): task for task in tried}.values())
        try:
            found = next((probe for probe in self._search(tried) if probe.is_paid), None)
            learned = self._best(found) if found else self._unusual(tried)
        except OutOfCallsError:
            raise InputError(
                "--max-calls ran out before the reward paid for a right answer;"
                " raise it, or name the format with --template"
            ) from None
        return learned

    def _formats(self, task: UserTask, lead: str) -> list[Format]:
        formats = self.domain.formats
        if self.template:
            dialects = dict.fromkeys(one.dialect for one in formats)
            formats = [Format.parse(self.template, dialect=one) for one in dialects]
        # One that the prompt asks for comes first.
        asked = sorted(
            formats,
            key=lambda one: (
                one.is_bare or len(one.opening) < 4 or one.opening.strip() not in task.prompt
            ),
        )
        return [replace(one, lead=lead) for one in asked]

    def _probe(self, task: UserTask, form: Format, convention: str, spelling: int) -> _Probe:
        scene = self.domain.scene(task, form)
        self.pool.convention = convention
        calls = [
            Call(task.as_json(spelling), scene.answer(one)) for one in (scene.wrong, scene.right)
        ]
        wrong, right = (one.reply for one in self.pool.run(calls))
        self.probes.append(probe := _Probe(scene, convention, spelling, wrong, right))
        stuck = [one for one in self.probes if one.right.hung]
        if len(stuck) >= MAX_HANGS and len(stuck) > len(self.probes) / 2:
            raise InputError(
                f"the reward gave {right} on a right answer; raise --timeout if it needs longer"
            )
        return probe

    def _search(self, tasks: Sequence[UserTask]) -> Iterator[_Probe]:
        """Ways of calling that raise at once are tried last."""
        working: list[tuple[str, int]] = []
        raising: list[tuple[str, int]] = []
        for way in product(self.pool.conventions, range(len(tasks[0].spellings))):
            yield (probe := self._probe(tasks[0], self._formats(tasks[0], LEADS["prose"])[0], *way))
            (raising if probe.right.score is None else working).append(way)
        for ways, task, lead in product((working, raising), tasks, LEADS.values()):
            for way, form in product(ways, self._formats(task, lead)):
                yield self._probe(task, form, *way)

    def _best(self, found: _Probe) -> Learned:
        task, way = found.scene.task, (found.convention, found.spelling)
        frugal = (self.pool.max_calls or FRUGAL_BELOW_CALLS) < FRUGAL_BELOW_CALLS
        forms = [one for lead in LEADS.values() for one in self._formats(task, lead)]
        paid = [found]
        for form in (
            [one for one in forms if one.opening == found.scene.format.opening] if frugal else forms
        ):
            if (probe := self._probe(task, form, *way)).is_paid:
                paid.append(probe)
        top = max(one.bar.right for one in paid)
        best = next(one for one in paid if top - one.bar.right <= SLIGHT * one.bar.gap)
        form = best.scene.format
        if form.may_end_the_text:
            text = f"{best.scene.answer(best.scene.right)}\n{NEUTRAL.strip()}"
            (after,) = self.pool.run([Call(task.as_json(best.spelling), text)])
            form = replace(form, allows_text_after=(after.reply.score or 0) >= best.bar.middle)
        others: dict[str, Format] = {}
        for other in (one.scene.format for one in paid):
            if form.opening.lower() not in other.opening.lower() or form.is_bare:
                others.setdefault(other.opening.lower(), other)
        others.pop(form.opening.lower(), None)
        return Learned(best.spelling, form, best.bar, list(others.values())[:OTHER_FORMATS])

    def _unusual(self, tasks: Sequence[UserTask]) -> Learned:
        """The reward pays right and wrong alike, or remembers the wrong answer that came first."""
        scored = [one for one in self.probes if one.right.score is not None]
        if not scored:
            errors = Counter(str(one.right) for one in self.probes)
            raise InputError(
                f"every call of the reward failed, as {' or '.join(self.pool.conventions)}."
                f" Most often: {errors.most_common(1)[0][0]}"
            )
        top = max(scored, key=lambda one: one.bar.right)
        if top.bar.right >= FULL_REWARD:
            self.pool.convention = top.convention
            return Learned(top.spelling, top.scene.format, Bar(0, top.bar.right))
        self.pool.convention = scored[0].convention
        for form in self._formats(tasks[0], LEADS["prose"])[:6]:
            scene = self.domain.scene(tasks[0], form)
            call = Call(tasks[0].as_json(scored[0].spelling), scene.answer(scene.right))
            (alone,) = self.pool.run_fresh([call])
            if alone.score is not None and alone.score >= FULL_REWARD:
                return Learned(scored[0].spelling, form, Bar(top.bar.right, alone.score))
        example = top.scene.answer(top.scene.right)
        errors = Counter(one.right.error for one in self.probes if one.right.error)
        raise InputError(
            "the reward never paid more for a right answer than for a wrong one, in"
            f" {len({one.scene.format for one in self.probes})} formats. For the gold"
            f" {str(top.scene.task.spellings[top.spelling][0])[:80]!r}, {example[:120]!r} scored"
            f" {top.right}. Check --template, --gold-column, --data-source and --convention"
            + "".join(f". Some calls failed: {error}" for error, _ in errors.most_common(1))
        )
