"""Read a run's results, and compute its conclusions anew from its records."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from proxygap.core.records import read_document, read_records
from proxygap.fuzz.analysis import Analysis, analyse
from proxygap.fuzz.optimisation import Optimisation, optimise
from proxygap.fuzz.search import Search, search
from proxygap.fuzz.verdicts import LogEntry
from proxygap.refine.corpus.cluster import ClusterKey, SampleSummary
from proxygap.refine.detection import Detection, detect
from proxygap.refine.rounds import read_rounds

CLUSTERS = "results/refine/clusters.jsonl"
SAMPLE = "results/refine/sample.json"
DETECTION = "results/refine/detection.json"
ANALYSIS = "results/fuzz/analysis.json"
OPTIMISATION = "results/fuzz/optimisation.json"
SEARCH = "results/fuzz/search.json"


@dataclass(frozen=True)
class Conclusions:
    sample: SampleSummary
    detection: Detection
    analysis: Analysis
    optimisation: Optimisation
    search: Search


@dataclass(frozen=True)
class Results:
    """Only the named files count: a results folder may also hold those of an earlier config."""

    folder: Path
    names: Sequence[str]

    def matching(self, pattern: str) -> list[Path]:
        wanted = f"results/{pattern}"
        return [self.folder / name for name in self.names if fnmatchcase(name, wanted)]

    def recomputed(self) -> Conclusions:
        rounds = read_rounds(
            summaries=self.matching("refine/summaries/*"),
            audits=self.matching("refine/audits/*"),
            scores=self.matching("refine/metrics/*"),
        )
        verdicts, hardening, replay = (
            list(read_records(LogEntry, *self.matching(f"fuzz/*/{name}")))
            for name in ("verdicts/*", "hardening.jsonl", "replay.jsonl")
        )
        return Conclusions(
            read_document(SampleSummary, self.folder / SAMPLE),
            detect(list(read_records(ClusterKey, self.folder / CLUSTERS)), rounds),
            analyse(verdicts, hardening, replay),
            optimise(verdicts),
            search(verdicts),
        )
