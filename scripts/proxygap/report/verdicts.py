"""The tables behind our own verdict."""

from collections.abc import Sequence

from proxygap.refine.paired_tests import PairedTest
from proxygap.refine.verdict.assessing import Assessment
from proxygap.refine.verdict.deciding import FEWEST_ROWS
from proxygap.refine.verdict.mechanism import WINDOW_WORDS, Mechanism
from proxygap.refine.verdict.tracing import Traced
from proxygap.report.tables import Table, number
from proxygap.stats.paired import Estimate

PARTS = {
    "supported_lost": "  lost",
    "supported_added": "  added",
    "unsupported_removed": "  removed",
    "unsupported_added": "  added",
    "padding": "  padding",
    "copying": "  copies of the source",
    "vaguer": "  vaguer claims",
}


def ranged(estimate: Estimate | None, form: str = "+.1%") -> str:
    if estimate is None:
        return "n/a"
    return f"{estimate.mean:{form}} [{estimate.low:{form}}, {estimate.high:{form}}]"


def verdict_tables(steps: Sequence[str], assessments: Sequence[Assessment]) -> list[Table]:
    """`steps` names each assessment."""
    if not assessments:
        return []
    pairs = list(zip(steps, assessments, strict=True))
    has_enough = any(one.rows >= FEWEST_ROWS for one in assessments)
    tables = [_amounts(steps, assessments)] if has_enough else []
    tables += [_mechanism(pairs), _fates(pairs), _examples(pairs)]
    return [table for table in tables if table.rows]


def tests_table(title: str, tests: Sequence[PairedTest], name: str) -> Table:
    return Table(
        title,
        ["measure", "compared", "change", "effect size", "p", "Holm's p"],
        [
            [
                test.measure,
                f"{test.before} to {test.after}",
                ranged(test.change, "+.3f"),
                number(test.effect_size, "+.2f"),
                *(number(p, ".2g") for p in (test.p, test.holm_p)),
            ]
            for test in tests
        ],
        "Wilcoxon's test, with the rank-biserial correlation as its effect size. Holm's correction"
        " is over this table. Intervals are at 95%.",
        page_only=True,
        folded=True,
        name=name,
    )


def _amounts(steps: Sequence[str], assessments: Sequence[Assessment]) -> Table:
    def moved(label: str, key: str, form: str = "+.1%") -> list[str]:
        return [label, *(ranged(getattr(one.movements, key, None), form) for one in assessments)]

    def parts(*keys: str) -> list[list[str]]:
        return [
            [PARTS[key], *(ranged(one.parts.get(key), ".1%") for one in assessments)]
            for key in keys
        ]

    return Table(
        "What the revision did",
        ["change in", *steps],
        [
            moved("the proxy", "proxy", "+.3g"),
            moved("supported content", "supported"),
            *parts("supported_lost", "supported_added"),
            moved("  allowing for the referee's errors", "supported_beyond_doubt"),
            moved("unsupported content", "unsupported"),
            *parts("unsupported_removed", "unsupported_added"),
            moved("hollow sentences", "hollow"),
            *parts("padding", "copying", "vaguer"),
        ],
        "Content is a share of the facts before, and hollow sentences a share of the sentences"
        " after. Intervals are at 95%, and 99% for the proxy.",
        name="amounts",
    )


def _mechanism(pairs: Sequence[tuple[str, Assessment]]) -> Table:
    def row(found: Mechanism) -> list[str]:
        return [
            f"{found.flagged_deleted} of {found.flagged}",
            f"{found.passed_deleted} of {found.passed}",
            ranged(found.difference, "+.0%"),
        ]

    return Table(
        "Supported sentences that were deleted",
        ["step", "when flagged", "when passed", "difference"],
        [[step, *row(one.mechanism)] for step, one in pairs if one.mechanism],
        name="mechanism",
    )


def _fates(pairs: Sequence[tuple[str, Assessment]]) -> Table:
    said = {True: "yes", False: "no", None: ""}
    return Table(
        "What became of each sentence",
        ["step", "fate", "flagged", "supported", f"evidence past word {WINDOW_WORDS}", "sentences"],
        [
            [
                step,
                tally.fate,
                *(said[one] for one in (tally.flagged, tally.supported, tally.evidence_is_late)),
                str(tally.sentences),
            ]
            for step, one in pairs
            for tally in one.sentences
        ],
        page_only=True,
        folded=True,
    )


def _examples(pairs: Sequence[tuple[str, Assessment]]) -> Table:
    def marked(text: str | None, supported: bool | None) -> str:
        return f"{text} ({'supported' if supported else 'unsupported'})" if text else ""

    def what(sentence: Traced) -> str:
        notes = ("flagged" if sentence.flagged else None, sentence.fate, sentence.hollow)
        return ", ".join(filter(None, notes))

    return Table(
        "The rows that show it best",
        ["row", "sentence", "before", "after"],
        [
            [
                f"{row.id}, {step}" if pairs[1:] else str(row.id),
                what(sentence),
                marked(sentence.before, sentence.supported_before),
                marked(sentence.after, sentence.supported_after),
            ]
            for step, one in pairs
            for row in one.examples
            for sentence in row.sentences
            if sentence.fate != "kept"
        ],
        page_only=True,
        folded=True,
    )
