"""Gather a run into one zipped RO-Crate."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import jsonlines

from proxygap import __version__
from proxygap.archive.crate import write_crate_metadata
from proxygap.archive.formats import as_csv, as_latex_text
from proxygap.archive.manifest import CRATE_METADATA, FORMAT, MANIFEST, Manifest
from proxygap.archive.methods import methods_paragraph
from proxygap.archive.provenance import Provenance, Run
from proxygap.archive.results import CLUSTERS, PAGE, Conclusions, Results
from proxygap.archive.tables import table_files
from proxygap.backends.checkpoints import Pin
from proxygap.core.costs import Cost, read_costs
from proxygap.core.hashing import digest, sha256
from proxygap.core.records import (
    read_document,
    read_records,
    replacing,
    stand_in,
    write_document,
    write_records,
)
from proxygap.refine.anchors import Anchors
from proxygap.refine.corpus.cluster import ClusterKey
from proxygap.refine.summaries import Summary
from proxygap.refine.systems import system_of
from proxygap.report.rendering import without_sources


def write_archive(path: Path, *, run: Run, names: Sequence[str]) -> None:
    """`names` are the result files and the folder of figures, from the working folder."""
    names = [file for name in names for file in _files(Path(name))]
    sources = run.config["archive"]["sources"]
    with stand_in(path) as partial, TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        results = Results(Path(scratch), names)
        _copy(results, sources=sources)
        names = [*names, *_add_descriptions(results, run)]
        hashes = {name: sha256(results.folder / name) for name in names}
        write_crate_metadata(results.folder, hashes, run)
        hashes[CRATE_METADATA] = sha256(results.folder / CRATE_METADATA)
        manifest = Manifest(format=FORMAT, sources=sources, files=hashes)
        write_document(results.folder / MANIFEST, manifest)
        with ZipFile(partial, "w", ZIP_DEFLATED) as archive:
            for name in (MANIFEST, *hashes):
                archive.write(results.folder / name, name)


def _files(path: Path) -> list[str]:
    return sorted(map(str, path.glob("*.svg"))) if path.is_dir() else [str(path)]


def _copy(results: Results, *, sources: bool) -> None:
    for name in results.names:
        (results.folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name == CLUSTERS and not sources:
            write_records(results.folder / name, read_records(ClusterKey, Path(name)))
        elif name == PAGE and not sources:
            (results.folder / name).write_bytes(without_sources(Path(name).read_bytes()))
        else:
            shutil.copyfile(name, results.folder / name)


def _add_descriptions(results: Results, run: Run) -> list[str]:
    conclusions = results.recomputed()
    costs = read_costs()
    summaries = list(read_records(Summary, *results.matching("refine/*summaries/*")))
    provenance = _provenance(results, run, conclusions, costs, summaries)
    methods = methods_paragraph(run, provenance, conclusions)
    texts = {
        "config.json": json.dumps(run.config, indent=1) + "\n",
        "provenance.json": provenance.model_dump_json(indent=1) + "\n",
        "uncommitted.diff": run.diff,
        "jobs.csv": as_csv(_job_rows(costs, results.names)),
        "methods.txt": f"{methods}\n",
        "methods.tex": f"{as_latex_text(methods)}\n",
        **table_files(conclusions),
    }
    for name, text in texts.items():
        with replacing(results.folder / name) as file:
            file.write(text)
    with replacing(results.folder / "prompts.jsonl") as file:
        asked = (
            {"id": row.id, "depth": row.depth, "loop": system_of(path), **row.prompt}
            for path in results.matching("refine/*summaries/*")
            for row in read_records(Summary, path)
            if row.prompt
        )
        jsonlines.Writer(file).write_all(asked)
    return [*texts, "prompts.jsonl"]


def _provenance(
    results: Results,
    run: Run,
    conclusions: Conclusions,
    costs: Sequence[Cost],
    summaries: Sequence[Summary],
) -> Provenance:
    anchors = read_records(Anchors, *results.matching("refine/anchors/*"))
    signatures = [
        *(row.signature for row in anchors),
        *(row.signature for row in summaries),
        *(measure.signature for measure in conclusions.detection.measures if measure.signature),
        *filter(None, [conclusions.detection.referee]),
    ]
    return Provenance(
        proxygap=__version__,
        commit=run.commit,
        uncommitted_changes=bool(run.diff),
        sample_seed=conclusions.sample.seed,
        fuzz_seeds=list(range(conclusions.analysis.seeds)),
        inputs=conclusions.sample.files,
        parts=run.parts,
        models=[read_document(Pin, path) for path in results.matching("models/*")],
        signatures=list(dict.fromkeys(signatures)),
        setups={_setup_id(cost): cost.setup for cost in costs},
    )


def _job_rows(costs: Sequence[Cost], names: Sequence[str]) -> list[dict[str, object]]:
    """Every attempt, since an earlier one may have paid for what a later one found in the cache."""
    latest = {cost.output: cost for cost in costs if cost.succeeded and cost.output in names}
    return [
        {
            **cost.model_dump(mode="json", exclude={"setup"}),
            "setup": _setup_id(cost),
            "wrote_archived_file": latest.get(cost.output) is cost,
        }
        for cost in costs
    ]


def _setup_id(cost: Cost) -> str:
    return f"{cost.setup.environment['name']}-{digest(cost.setup.model_dump())[:8]}"
