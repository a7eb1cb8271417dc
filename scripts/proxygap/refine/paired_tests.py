"""Paired tests that are corrected together."""

from collections.abc import Sequence

from proxygap.core.records import Record
from proxygap.refine.comparing import Values, differences
from proxygap.stats.paired import Estimate, estimate, holm, rank_biserial, wilcoxon_p


class PairedTest(Record):
    measure: str
    before: str
    after: str
    rows: int
    change: Estimate | None
    effect_size: float | None
    """The rank-biserial correlation."""
    p: float | None
    holm_p: float | None = None


def paired_test(measure: str, before: tuple[str, Values], after: tuple[str, Values]) -> PairedTest:
    """Each side is a name and its values."""
    known = [one for one in differences(before=before[1], after=after[1]) if one is not None]
    return PairedTest(
        measure=measure,
        before=before[0],
        after=after[0],
        rows=len(known),
        change=estimate(known) if known[1:] else None,
        effect_size=rank_biserial(known),
        p=wilcoxon_p(known),
    )


def corrected(tests: Sequence[PairedTest]) -> list[PairedTest]:
    adjusted = holm([test.p for test in tests])
    return [one.model_copy(update={"holm_p": p}) for one, p in zip(tests, adjusted, strict=True)]
