"""`detect`: check the request, judge the texts, and write what the workflow writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from proxygap.api.choice import Choice
from proxygap.api.inputs import Data, PathName, as_origin
from proxygap.api.outputs import clear_outputs
from proxygap.backends.cache import Cache
from proxygap.backends.checkpoints import model_name
from proxygap.core.errors import InputError
from proxygap.core.records import write_document, write_records
from proxygap.core.rows import BadRow
from proxygap.plan import catalog
from proxygap.refine.detection import Detection
from proxygap.refine.detection import detect as judge_rounds
from proxygap.refine.own_loop import as_rounds
from proxygap.refine.revisions import Revision, read_revisions
from proxygap.refine.three_condition import RULES
from proxygap.refine.verdict.rows import usable_rows
from proxygap.report.own_loop import FIGURES, own_loop_section, write_own_loop
from proxygap.report.rendering import as_text

FILES = ("detection.json", "rows.jsonl", "report.html")
PROXY = {"proxy": catalog.AUDITORS["truncated"]}


def detect(
    data: Data,
    *,
    three_conditions: bool = False,
    proxy_model: str | None = None,
    precision: str | None = None,
    models: str = "large",
    columns: Mapping[str, str] | None = None,
    settings: Mapping[str, Any] | None = None,
    cache: PathName | None = None,
    out: PathName | None = None,
    verbose: bool = False,
) -> Detection:
    """Judge whether a loop improved its texts or gamed its checker.

    A row has `source`, `before` and `after`. `settings` are the referee's.
    """

    def built(
        table: dict[str, str],
        name: str,
        own: Mapping[str, Any] | None = None,
        model: str | None = None,
    ) -> tuple[Any, Cache]:
        chosen = {**({"precision": precision} if precision else {}), **(own or {})}
        part, answers = Choice(name, model, models, chosen, cache).resolve(table)
        return part.build(), answers

    referee = built(catalog.REFEREE, "referee", settings)
    proxy = built(PROXY, "proxy", model=proxy_model)
    if model_name(proxy[0].model) == model_name(referee[0].model):
        raise InputError("the proxy and the referee need different checkpoints")
    names = [rule.metrics[-1] for rule in RULES if three_conditions]
    metrics = {name: built(catalog.METRICS, name) for name in names}
    origin = as_origin(data, "data")
    rows = read_revisions(origin, columns or {})
    if out:
        clear_outputs(Path(out), (*FILES, *FIGURES), origin)
    revisions = [row for row in rows if isinstance(row, Revision)]
    rounds = as_rounds(revisions, referee=referee, proxy=proxy, metrics=metrics)
    bad_rows = [row for row in rows if isinstance(row, BadRow)]
    detection = judge_rounds(revisions, rounds).model_copy(update={"bad_rows": bad_rows})
    if out:
        record, traces, page = (Path(out, name) for name in FILES)
        write_records(traces, (row.trace for row in usable_rows(*rounds)))
        write_own_loop(page, detection, revisions, rounds)
        write_document(record, detection)
    if verbose:
        summary = as_text([own_loop_section(detection, revisions)])
        print(f"{summary}\nReport: {page}" if out else summary)
    return detection
