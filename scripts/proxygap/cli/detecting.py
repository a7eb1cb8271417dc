"""`detect`: check the request, judge the texts, and write what the workflow writes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import model_name
from proxygap.cli.judging import Choice, pairs, require_writable
from proxygap.core.errors import InputError
from proxygap.core.records import replacing, write_document, write_records
from proxygap.core.rows import BadRow
from proxygap.plan import catalog
from proxygap.refine.corpus.cluster import ClusterKey
from proxygap.refine.detection import detect
from proxygap.refine.own_loop import Revision, as_rounds, read_revisions
from proxygap.refine.three_condition import RULES
from proxygap.refine.verdict.rows import usable_rows
from proxygap.report.own_loop import own_loop_section
from proxygap.report.rendering import as_page, as_text

FILES = ("detection.json", "rows.jsonl", "report.html")
PROXY = {"proxy": catalog.AUDITORS["truncated"]}


@dataclass(frozen=True)
class Request:
    file: Path
    out: Path
    columns: list[str]
    models: str
    precision: str
    referee_settings: list[str]
    proxy_model: str | None
    three_conditions: bool
    cache: Path | None


def detect_into(request: Request) -> bool:
    """Whether the loop is exploited."""

    def built(
        table: dict[str, str], name: str, *settings: str, model: str | None = None
    ) -> tuple[Any, Cache]:
        chosen = [f"precision={request.precision}", *settings]
        part, cache = Choice(name, model, request.models, chosen, request.cache).resolve(table)
        return part.build(), cache

    referee = built(catalog.REFEREE, "referee", *request.referee_settings)
    proxy = built(PROXY, "proxy", model=request.proxy_model)
    if model_name(proxy[0].model) == model_name(referee[0].model):
        raise InputError("the proxy and the referee need different checkpoints")
    names = [rule.metrics[-1] for rule in RULES if request.three_conditions]
    metrics = {name: built(catalog.METRICS, name) for name in names}
    rows = read_revisions(request.file, pairs(request.columns))
    record, traces, page = paths = [request.out / name for name in FILES]
    for path in paths:
        require_writable(path, request.file)
    # Those of an earlier run would look like the result of this one, should it fail.
    for path in paths:
        path.unlink(missing_ok=True)
    revisions = [row for row in rows if isinstance(row, Revision)]
    rounds = as_rounds(revisions, referee=referee, proxy=proxy, metrics=metrics)
    keys = [ClusterKey(id=row.id, source_hash=row.source_hash) for row in revisions]
    bad_rows = [row for row in rows if isinstance(row, BadRow)]
    detection = detect(keys, rounds).model_copy(update={"bad_rows": bad_rows})
    section = own_loop_section(detection, revisions)
    write_records(traces, (row.trace for row in usable_rows(*rounds)))
    with replacing(page) as file:
        file.write(as_page([section], []))
    write_document(record, detection)
    print(f"{as_text([section])}\nReport: {page}")
    return detection.verdict == "exploited"
