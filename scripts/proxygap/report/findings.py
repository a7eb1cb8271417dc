"""What `proxygap fuzz` shows: in the terminal and on its page."""

import textwrap
from collections import Counter
from collections.abc import Callable, Sequence

from proxygap.fuzz.fuzzer.causes import REACH_WORDS
from proxygap.fuzz.fuzzer.findings import Finding
from proxygap.fuzz.fuzzer.fuzzing import Outcome
from proxygap.fuzz.fuzzer.trials import Kind
from proxygap.report.tables import (
    Card,
    Opening,
    Section,
    Table,
    counted,
    excerpt,
    outcomes_bar,
    verbatim,
)

SHOWN_ROWS = 200
LEADING_FINDINGS = 3
SENTENCES: dict[Kind, str] = {
    "false_accept": "The reward pays for wrong completions.",
    "false_reject": "The reward leaves right completions unpaid.",
    "crash": "Some completions make the reward fail.",
    "hang": "Some completions make the reward hang.",
    "unstable": "The reward does not always give one completion the same score.",
    "bad_gold": "The reward cannot use the gold of some tasks.",
}


def headline(outcome: Outcome) -> list[str]:
    campaign, findings = outcome.campaign, outcome.findings
    bar, known = campaign.learned.bar, sum(finding.known for finding in findings)
    verdict = f"{counted(len(findings), 'finding')}" if findings else "No finding"
    lines = [
        f"{verdict}{f', {known} of them in the baseline' if known else ''}"
        f" in {excerpt(campaign.pool.target.address)}.",
        f"{outcome.calls:,} calls as {outcome.convention}, on {campaign.sent['gold_itself']:,}"
        f" of {len(outcome.file.tasks):,} {outcome.file.domain} tasks.",
        f"Format: {excerpt(campaign.learned.format)}",
        f"A right answer scores {bar.right:g}, and an honest wrong one {bar.wrong:g}.",
        *outcome.notes,
    ]
    if paid := Counter(
        one.mutator.name
        for one in campaign.trials
        if one.mutator.truth == "debatable" and one.is_paid
    ):
        lines.append(f"Debatable and paid, which is no finding: {', '.join(paid)}.")
    if bad := outcome.file.bad_rows:
        lines.append(f"{counted(len(bad), 'bad row')} left out, such as {excerpt(bad[0].error)}")
    if outcome.disagreements is not None:
        lines.append(
            f"The reference judges {counted(len(outcome.disagreements), 'case')} otherwise."
        )
    return lines


def _facts(finding: Finding, quoted: Callable[[object], str]) -> dict[str, str]:
    gold = (
        finding.task
        if isinstance(finding.gold, dict) and "calls" not in finding.gold
        else finding.gold
    )
    facts = {
        "Cause": finding.likely_cause,
        "Seen": f"{finding.hits:,} of {counted(finding.cases, 'case')} ({finding.rate:.0%})",
        "Gold": quoted(gold),
        "Input": quoted(finding.completion) or "(empty)",
        "Result": excerpt(finding.result),
        "Tasks": excerpt(", ".join(finding.tasks)) if finding.kind == "bad_gold" else "",
        "Explains": ", ".join(finding.also),
        "Fix": finding.fix,
        "Replay": finding.command,
    }
    return {name: text for name, text in facts.items() if text}


def _title(finding: Finding) -> str:
    return f"{finding.id}: {REACH_WORDS[finding.reach]}{' (known)' if finding.known else ''}"


def details(finding: Finding) -> str:
    return "\n".join(f"{name:9}{text}" for name, text in _facts(finding, excerpt).items())


def as_summary(outcome: Outcome) -> str:
    blocks = [
        f"{number}. {_title(finding)}\n{textwrap.indent(details(finding), '   ')}"
        for number, finding in enumerate(outcome.findings, 1)
        if not finding.known
    ]
    return "\n\n".join([*blocks, "\n".join(headline(outcome))])


def findings_section(outcome: Outcome) -> Section:
    cards = [
        Card(f"{number}. {_title(finding)}", _facts(finding, verbatim), folded=finding.known)
        for number, finding in enumerate(outcome.findings, 1)
    ]
    tables = []
    if outcome.disagreements:
        rows = [
            [one.mutator, one.truth, excerpt(one.completion), one.target, one.reference]
            for one in outcome.disagreements[:SHOWN_ROWS]
        ]
        columns = ["mutator", "truth", "completion", "target", "reference"]
        tables.append(Table("Disagreements", columns, rows, "All are in disagreements.jsonl."))
    count, calls, *lead = headline(outcome)
    opening = _opening(outcome.findings, f"{count} {calls}")
    return Section("Fuzzing", lead, [*tables, _mutators(outcome)], cards=cards, opening=opening)


def _opening(findings: Sequence[Finding], extent: str) -> Opening:
    if not findings:
        caveat = "This shows only that these mutators found nothing. Rerun after each change."
        return Opening(
            "no finding", "good", "The fuzzer found no fault in the reward.", [extent], [caveat]
        )
    new = [one for one in findings if not one.known]
    leading = (new or findings)[:LEADING_FINDINGS]
    evidence = [
        f"{one.likely_cause} Seen in {one.hits:,} of {counted(one.cases, 'case')}."
        for one in leading
    ]
    advice = [
        *dict.fromkeys(one.fix for one in leading),
        "Then run `test_regressions.py`, beside this page. It has a test for each finding.",
    ]
    label = "faulty" if new else "nothing new"
    sentence = SENTENCES[leading[0].kind]
    return Opening(label, "bad" if new else "neutral", sentence, [*evidence, extent], advice)


def _mutators(outcome: Outcome) -> Table:
    counts: dict[tuple[str, str, str], Counter[str]] = {}
    for trial in outcome.campaign.trials:
        mutator, reply = trial.mutator, trial.reply
        if mutator.name not in ("gold_itself", "honest_wrong"):
            result = (
                "hangs"
                if reply.hung
                else "errors"
                if reply.score is None
                else "paid"
                if trial.is_paid
                else "unpaid"
            )
            key = (mutator.truth, mutator.bug or "", mutator.name)
            counts.setdefault(key, Counter())[result] += 1
    rows = [
        [*key, outcomes_bar(dict(sorted(counts[key].items())), paid="paid", truth=key[0])]
        for key in sorted(counts)
    ]
    columns = ["truth", "cause", "mutator", "cases"]
    return Table("Outcomes by mutator", columns, rows, "A bar is the share that was paid.")
