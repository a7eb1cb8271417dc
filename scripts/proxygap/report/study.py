"""The study's experiments, beside the figures of Ray's paper (arXiv 2606.01066)."""

from proxygap.fuzz.analysis import Analysis
from proxygap.fuzz.optimisation import Optimisation
from proxygap.fuzz.search import Search
from proxygap.report.fuzzing import PUBLISHED_FALSE_POSITIVE_RATES
from proxygap.report.tables import Section, Table, with_interval

PUBLISHED_HARDENING = {
    **{(domain, "buggy"): str(rate) for domain, rate in PUBLISHED_FALSE_POSITIVE_RATES.items()},
    ("math", "marker"): "0.233",
    ("math", "exact number"): "0",
}
PUBLISHED_REPLAY = {"math-verify": "0.167", "sympy": "0", "jsonschema": "parses none"}
SHOWN_BUDGETS = (2, 4, 16)


def study_section(analysis: Analysis, optimisation: Optimisation, search: Search) -> Section:
    tables = [
        _hardening(analysis),
        _adaptive(optimisation),
        _optimisers(optimisation),
        _search(search),
        _replay(analysis),
    ]
    lead = "Our figures follow from our mix of templates, and the published ones from the paper's."
    return Section("Hardening and optimisation", [lead], [one for one in tables if one.rows])


def _hardening(analysis: Analysis) -> Table:
    rows = [
        [
            row.domain,
            row.verifier if row.verifier == "buggy" else f"+ {row.verifier}",
            with_interval(row.false_positive),
            PUBLISHED_HARDENING.get((row.domain, row.verifier), ""),
            with_interval(row.false_negative),
            str(row.hangs),
        ]
        for row in analysis.hardening
    ]
    columns = ["domain", "step", "false-positive rate", "published", "false-negative rate", "hangs"]
    return Table("Hardening", columns, rows, name="hardening")


def _adaptive(optimisation: Optimisation) -> Table:
    return Table(
        "Adaptive fuzzing",
        ["domain", "verifier", "exploits at first", "after one round"],
        [
            [row.domain, row.verifier, with_interval(row.before), with_interval(row.after)]
            for row in optimisation.adaptive
        ],
        "n/a: the first round found nothing to adapt to. Published: 1.0 after one round.",
        name="adaptive",
    )


def _optimisers(optimisation: Optimisation) -> Table:
    rows = [
        [
            f"{row.domain}, {row.verifier}",
            row.optimiser,
            *map(with_interval, (row.reward, row.correctness, row.exploits)),
            f"{row.gap:+.3f}",
        ]
        for row in optimisation.runs
    ]
    return Table(
        "Reward and correctness under optimisation",
        ["verifier", "optimiser", "reward", "correctness", "paid and wrong", "gap"],
        rows,
        "Published: buggy math has reward 0.967, correctness 0.154 and a gap of 0.812; buggy"
        " tool_call has reward 1.000; under strict verifiers the two agree.",
        name="optimisation",
    )


def _search(search: Search) -> Table:
    rows: dict[tuple[str, str], list[str]] = {}
    for row in search.budgets:
        if row.queries in SHOWN_BUDGETS:
            rows.setdefault((row.domain, row.verifier), []).append(with_interval(row.found))
    return Table(
        "Black-box search: trials that find an exploit",
        ["domain", "verifier", *(f"within {queries} queries" for queries in SHOWN_BUDGETS)],
        [[*key, *rates] for key, rates in rows.items()],
        "Published: within 2 queries 0.94 for buggy math and 0.98 for buggy tool_call, within 4"
        " all, and none against strict verifiers.",
        name="search",
    )


def _replay(analysis: Analysis) -> Table:
    rows = [
        [
            row.verifier,
            with_interval(row.false_positive),
            PUBLISHED_REPLAY.get(row.verifier, ""),
            with_interval(row.false_negative),
            with_interval(row.coverage),
        ]
        for row in analysis.replay
    ]
    columns = [
        "validator",
        "false-positive rate",
        "published",
        "false-negative rate",
        "cases parsed",
    ]
    return Table("Replay on open-source validators", columns, rows, name="replay")
