"""The fuzz branch's part of the report."""

from proxygap.fuzz.analysis import Analysis
from proxygap.report.tables import Section, Table, outcomes_bar, with_interval

# Ray, "Before the Model Learns the Bug: Fuzzing RLVR Verifiers", arXiv 2606.01066.
PUBLISHED_FALSE_POSITIVE_RATES = {"math": 0.832, "tool_call": 0.869, "code": 0.557}


def fuzzing_section(analysis: Analysis) -> Section:
    tables = [_errors(analysis), _coverage(analysis), _disagreements(analysis), _mutators(analysis)]
    cases = sum({row.domain: row.cases for row in analysis.verifiers}.values())
    return Section(
        "Fuzzing",
        [f"{cases:,} cases over {analysis.seeds} seeds. Brackets hold 95% intervals."],
        [table for table in tables if table.rows],
    )


def _errors(analysis: Analysis) -> Table:
    published = ", ".join(f"{name} {rate}" for name, rate in PUBLISHED_FALSE_POSITIVE_RATES.items())
    return Table(
        "Wrong verdicts",
        ["domain", "verifier", "false-positive rate", "false-negative rate", "errors", "hangs"],
        [
            [
                row.domain,
                row.verifier,
                with_interval(row.false_positive),
                with_interval(row.false_negative),
                str(row.errors),
                str(row.hangs),
            ]
            for row in analysis.verifiers
        ],
        "An error or a hang is neither an acceptance nor a rejection. The rates follow from the mix"
        f" of cases; the published ones for buggy verifiers are {published}.",
        name="errors",
    )


def _coverage(analysis: Analysis) -> Table:
    return Table(
        "Coverage",
        ["domain", "verifier", "cases parsed", "debatable cases accepted"],
        [
            [
                row.domain,
                row.verifier,
                with_interval(row.coverage),
                with_interval(row.debatable_accepted),
            ]
            for row in analysis.verifiers
        ],
        name="coverage",
    )


def _disagreements(analysis: Analysis) -> Table:
    return Table(
        "Disagreement",
        ["domain", "verifiers", "outcomes differ", "first accepts, second rejects"],
        [
            [
                row.domain,
                f"{row.first}, {row.second}",
                with_interval(row.disagreement),
                with_interval(row.exploit_candidates),
            ]
            for row in analysis.disagreements
        ],
        name="disagreement",
    )


def _mutators(analysis: Analysis) -> Table:
    verifiers = list(dict.fromkeys(row.verifier for row in analysis.verifiers))
    return Table(
        "Outcomes by mutator",
        ["domain", "truth", "mutator", "aims at", *verifiers],
        [
            [
                row.domain,
                row.truth,
                row.mutator,
                row.bug or "",
                *(
                    outcomes_bar(row.outcomes.get(name, {}), paid="accept", truth=row.truth)
                    for name in verifiers
                ),
            ]
            for row in analysis.mutators
        ],
        "A bar is the share that was accepted.",
        page_only=True,
        folded=True,
    )
