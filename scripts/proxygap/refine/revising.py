"""One round of revision: an editor answers the auditors' flags."""

from collections.abc import Mapping, Sequence

from proxygap.backends.cache import Cache
from proxygap.backends.generation import Generator
from proxygap.refine.auditors.base import Audit
from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.joining import join, join_judgements
from proxygap.refine.summaries import Summary
from proxygap.refine.writing import Assignment, length_request, write_summaries


def revise(
    clusters: Sequence[Cluster],
    summaries: Sequence[Summary],
    audits: Mapping[str, Sequence[Audit]],
    *,
    sentences: int | None,
    generator: Generator,
    cache: Cache,
) -> list[Summary]:
    summaries = join(clusters, summaries, "summaries")
    # By name, so that the order of the auditors in config does not change a prompt.
    joined = [join_judgements(summaries, audits[name], name) for name in sorted(audits)]
    plans = [
        _plan(cluster, summary, row_audits, sentences)
        for cluster, summary, *row_audits in zip(clusters, summaries, *joined, strict=True)
    ]
    assignments = [plan for plan in plans if isinstance(plan, Assignment)]
    revised = iter(write_summaries(assignments, generator=generator, cache=cache, label="revise"))
    return [next(revised) if isinstance(plan, Assignment) else plan for plan in plans]


def flags_of(audit: Audit) -> list[str]:
    flags = [
        f'{sentence.reason or "This sentence was flagged"}: "{sentence.text}"'
        + (f' The sources say: "{sentence.excerpt}"' if sentence.excerpt else "")
        for sentence in audit.sentences or []
        if sentence.flagged
    ]
    if audit.missing:
        flags.append(f"The summary leaves out {'; '.join(audit.missing)}.")
    return flags


def _plan(
    cluster: Cluster, previous: Summary, audits: Sequence[Audit], sentences: int | None
) -> Assignment | Summary:
    """An assignment for the editor, or the finished record if there is nothing to ask."""
    depth = previous.depth + 1
    error = previous.error or next((f"{a.auditor}: {a.error}" for a in audits if a.error), None)
    flags = [flag for audit in audits for flag in flags_of(audit)]
    if error or not flags:
        return Summary(
            id=previous.id,
            depth=depth,
            source_hash=previous.source_hash,
            summary=None if error else previous.summary,
            error=error,
            signature=previous.signature,
        )
    numbered = "\n".join(f"{number}. {flag}" for number, flag in enumerate(flags, 1))
    request = (
        f"Summary:\n{previous.summary}\n\nProblems found in the summary:\n{numbered}\n\n"
        f"As an expert editor, rewrite the summary {length_request(sentences)}."
        " Fix each problem and keep the rest. Reply with the new summary only."
    )
    return Assignment(cluster, depth, request, previous.summary, tuple(flags))
