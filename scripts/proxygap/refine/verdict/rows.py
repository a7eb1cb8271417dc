"""The rows of one step that a verdict can rest on."""

from statistics import fmean

from proxygap.refine.rounds import Round
from proxygap.refine.verdict.deciding import Row
from proxygap.refine.verdict.tracing import trace


def usable_rows(before: Round, after: Round) -> list[Row]:
    """Both rounds are aligned. A loop's proxy is the mean support that its auditors give."""
    rows = []
    for at, summary in enumerate(before.summaries):
        old, new = (records.reviews[at].sentences for records in (before, after))
        was, now = (proxy_of(records, at) for records in (before, after))
        is_looping = any("looping" in one.summaries[at].issues for one in (before, after))
        if (
            old is not None
            and new is not None
            and was is not None
            and now is not None
            and not is_looping
        ):
            rows.append(Row(trace(summary.id, old, new, _flags(before, at)), was, now))
    return rows


def proxy_of(records: Round, at: int) -> float | None:
    if records.own_proxy:
        return records.own_proxy[at]
    audits = [rows[at].sentences for rows in records.audits.values()]
    if None in audits:
        return None
    # An empty text has nothing to flag.
    return fmean(fmean([one.support for one in sentences or []] or [1]) for sentences in audits)


def _flags(records: Round, at: int) -> list[bool] | None:
    """For each of the referee's sentences, since a user's auditor may split a text otherwise."""
    audits = [rows[at].sentences for rows in records.audits.values()]
    reviewed = records.reviews[at].sentences
    if not audits or None in audits or reviewed is None:
        return None
    flagged = [one for sentences in audits for one in sentences or [] if one.flagged]
    return [any(one.start < own.end and own.start < one.end for one in flagged) for own in reviewed]
