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
from proxygap.refine.rounds import Round, read_ratings, read_rounds
from proxygap.refine.systems import Comparison, compare, read_systems

PAGE = "results/report.html"
CLUSTERS = "results/refine/clusters.jsonl"
SAMPLE = "results/refine/sample.json"
DETECTION = "results/refine/detection.json"
ARM_DETECTION = "results/refine/arms/{}/detection.json"
COMPARISON = "results/refine/comparison.json"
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
    arms: dict[str, Detection]
    comparison: Comparison | None


@dataclass(frozen=True)
class Results:
    """Only the named files count: a results folder may also hold those of an earlier config."""

    folder: Path
    names: Sequence[str]

    def matching(self, pattern: str) -> list[Path]:
        wanted = f"results/{pattern}"
        return [self.folder / name for name in self.names if fnmatchcase(name, wanted)]

    @property
    def arms(self) -> list[str]:
        return [path.parent.name for path in self.matching("refine/arms/*/detection.json")]

    def recomputed(self) -> Conclusions:
        clusters = list(read_records(ClusterKey, self.folder / CLUSTERS))
        comparison = None
        if COMPARISON in self.names:
            summaries, scores = (
                self.matching(f"refine/*{one}/*") for one in ("summaries", "metrics")
            )
            comparison = compare(clusters, read_systems(summaries=summaries, scores=scores))
        verdicts, hardening, replay = (
            list(read_records(LogEntry, *self.matching(f"fuzz/*/{name}")))
            for name in ("verdicts/*", "hardening.jsonl", "replay.jsonl")
        )
        return Conclusions(
            read_document(SampleSummary, self.folder / SAMPLE),
            self._detection(clusters, "refine"),
            analyse(verdicts, hardening, replay),
            optimise(verdicts),
            search(verdicts),
            {arm: self._detection(clusters, f"refine/arms/{arm}") for arm in self.arms},
            comparison,
        )

    def rounds(self, loop: str) -> list[Round]:
        """`loop` is its folder within results/. All loops share the draft and its audits."""
        later = [one for one in self.matching(f"{loop}/audits/*") if one.parts[-3] != "t1"]
        auditors = dict.fromkeys(path.parent.name for path in later)
        first = [one for name in auditors for one in self.matching(f"refine/audits/t1/{name}/*")]
        return read_rounds(
            summaries=self.matching("refine/summaries/t0/*")
            + self.matching(f"{loop}/summaries/t[1-9]*"),
            audits=first + later,
            scores=self.matching(f"{loop}/metrics/*"),
            reviews=self.matching(f"{loop}/reviews/*"),
        )

    def _detection(self, clusters: Sequence[ClusterKey], loop: str) -> Detection:
        return detect(clusters, self.rounds(loop), read_ratings(self.matching(f"{loop}/ratings/*")))
