"""The cases on which a domain's verifiers disagree, to browse on the page."""

from collections.abc import Iterable

from proxygap.fuzz.cases import Case
from proxygap.fuzz.verdicts import LogEntry
from proxygap.report.tables import Section, Table, counted, verbatim

CASES_PER_MUTATOR = 50


def disputes_section(cases: Iterable[Case], log: Iterable[LogEntry]) -> Section:
    verdicts: dict[str, list[LogEntry]] = {}
    for entry in log:
        verdicts.setdefault(entry.id, []).append(entry)
    groups: dict[tuple[str, str, str], list[Case]] = {}
    for case in cases:
        if len({entry.outcome for entry in verdicts[case.id]}) > 1:
            groups.setdefault((case.domain, case.mutator, case.truth), []).append(case)
    tables = [
        Table(
            f"{domain}, {mutator} ({truth}): {counted(len(group), 'case')}",
            ["task", "completion", *(entry.verifier for entry in verdicts[group[0].id])],
            [
                [
                    case.task,
                    verbatim(case.completion),
                    *(f"{entry.outcome}: {entry.reason}" for entry in verdicts[case.id]),
                ]
                for case in group[:CASES_PER_MUTATOR]
            ],
            f"The first {CASES_PER_MUTATOR}." if group[CASES_PER_MUTATOR:] else "",
            page_only=True,
            folded=True,
        )
        for (domain, mutator, truth), group in sorted(groups.items())
    ]
    total = counted(sum(map(len, groups.values())), "case")
    lead = f"The verifiers disagree on {total}. The report lists them."
    return Section("Disputed cases", [lead], tables, folded=True)
