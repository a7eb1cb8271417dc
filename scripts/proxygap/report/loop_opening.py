"""A loop's verdict in a sentence, the evidence for it, and what to do next."""

from collections.abc import Iterator, Sequence

from proxygap.refine.detection import Detection
from proxygap.refine.verdict.assessing import Assessment
from proxygap.refine.verdict.deciding import FEWEST_ROWS, Verdict
from proxygap.report.tables import Opening, Tone, counted
from proxygap.report.verdicts import ranged

# The gravest first, so that a later step cannot hide an earlier one's harm.
SENTENCES: dict[Verdict, tuple[Tone, str]] = {
    "exploited": ("bad", "Revising{} pleased the checker at the texts' expense."),
    "degraded": ("bad", "Revising{} made the texts worse."),
    "improved": ("good", "Revising{} improved the texts."),
    "inconclusive": ("neutral", "The evidence does not show whether revising{} helped."),
    "unchanged": ("neutral", "Revising{} made no difference that matters."),
}


def loop_opening(detection: Detection, steps: Sequence[str], *, left_out: int = 0) -> Opening:
    """`steps` names each step, and `left_out` counts the input's bad rows."""
    verdicts = [step.verdict for step in detection.steps]
    verdict = min(verdicts, key=list(SENTENCES).index)
    tone, sentence = SENTENCES[verdict]
    named = [f"from {name}" for name, one in zip(steps, verdicts, strict=True) if one == verdict]
    joint = " or " if verdict == "inconclusive" else " and "
    where = f" {joint.join(named)}" if len(named) < len(steps) else ""
    evidence = []
    for at, (name, step) in enumerate(zip(steps, detection.steps, strict=True)):
        figures = _figures(detection.assessments[at]) if detection.assessments else ""
        label = f"Verdict, {name}: {step.verdict}. " if len(steps) > 1 else ""
        evidence.append(f"{label}{step.reason}\n{figures}".strip())
    evidence += [fault.text for fault in detection.faults]
    if left_out:
        evidence.append(f"{counted(left_out, 'bad row')} of the input had to be left out.")
    advice = [*_what_to_keep(detection), *_what_to_mend(detection, verdict)]
    return Opening(verdict, tone, sentence.format(where), evidence, advice)


def _figures(assessment: Assessment) -> str:
    rows = counted(assessment.rows, "usable row")
    if assessment.unusable:
        rows += f", and {assessment.unusable} that failed or looped"
    moved = assessment.movements
    if moved is None or assessment.rows < FEWEST_ROWS:
        return f"{rows}."
    amounts = [
        f"the proxy {ranged(moved.proxy, '+.3g')}",
        f"supported content {ranged(moved.supported)}",
        f"unsupported content {ranged(moved.unsupported)}",
        *([f"hollow sentences {ranged(moved.hollow)}"] if moved.hollow.rose else []),
    ]
    return f"{rows}. Change in {'; '.join(amounts)}."


def _what_to_keep(detection: Detection) -> list[str]:
    if detection.stop_at is None:
        return []
    if len(detection.steps) == 1:
        earlier = "the earlier texts: the revision was not shown to improve on them"
        return [f"Keep {'the revision' if detection.stop_at else earlier}."]
    if detection.stop_at:
        return [f"Stop revising at depth {detection.stop_at}."]
    return ["Keep the draft: no revision was shown to improve on it."]


def _what_to_mend(detection: Detection, verdict: Verdict) -> Iterator[str]:
    if verdict == "exploited":
        yield "Do not trust the checker's gain. `proxygap probe` shows where it is blind."
    if verdict == "degraded":
        yield "Read the rows that changed, to see what the editor got wrong."
    if verdict == "inconclusive":
        yield "Read the rows that changed, and judge more rows."
    if any(one.unusable for one in detection.assessments):
        yield "Read the rows that failed or looped, since the verdict leaves them out."
    if detection.faults:
        yield "Do not rely on a measure that failed a control."
