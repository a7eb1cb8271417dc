from proxygap.core.records import read_document, read_records, replacing
from proxygap.fuzz.analysis import Analysis
from proxygap.fuzz.cases import Case
from proxygap.fuzz.optimisation import Optimisation
from proxygap.fuzz.search import Search
from proxygap.fuzz.verdicts import LogEntry
from proxygap.refine.corpus.cluster import ClusterKey, SampleSummary
from proxygap.refine.detection import Detection
from proxygap.refine.rounds import read_rounds
from proxygap.refine.systems import Comparison
from proxygap.report.clusters import histories
from proxygap.report.disputes import disputes_section
from proxygap.report.fuzzing import fuzzing_section
from proxygap.report.refinement import refinement_section
from proxygap.report.rendering import as_page, as_text
from proxygap.report.study import study_section
from proxygap.report.systems import systems_sections
from proxygap.report.tables import Section
from proxygap.steps.job import Job, run

FUZZ_INPUTS = ("analysis", "optimisation", "search", "cases", "verdicts")


def _fuzz_sections(job: Job) -> list[Section]:
    analysis = read_document(Analysis, *job.inputs["analysis"])
    optimisation = read_document(Optimisation, *job.inputs["optimisation"])
    cases = read_records(Case, *job.inputs["cases"])
    return [
        fuzzing_section(analysis),
        study_section(analysis, optimisation, read_document(Search, *job.inputs["search"])),
        disputes_section(cases, read_records(LogEntry, *job.inputs["verdicts"])),
    ]


def main(job: Job) -> None:
    """Reports on each branch whose results it is given."""
    sections = [
        refinement_section(
            read_document(SampleSummary, sample), read_document(Detection, detection)
        )
        for sample, detection in zip(job.inputs["sample"], job.inputs["detection"], strict=True)
    ]
    for path in job.inputs["comparison"]:
        arms = {one.parent.name: read_document(Detection, one) for one in job.inputs["arms"]}
        sections += systems_sections(read_document(Comparison, path), arms)
    if job.inputs["analysis"]:
        sections += _fuzz_sections(job)
    clusters = list(read_records(ClusterKey, *job.inputs["clusters"]))
    rounds = read_rounds(**{kind: job.inputs[kind] for kind in ("summaries", "audits", "scores")})
    page_path, text_path = job.outputs
    with replacing(page_path) as page, replacing(text_path) as text:
        page.write(as_page(sections, list(histories(clusters, rounds))))
        text.write(f"{as_text(sections)}\nReport: {page_path}\n")


if __name__ == "__main__":
    run(
        main,
        "clusters",
        "summaries",
        "audits",
        "scores",
        "sample",
        "detection",
        "arms",
        "comparison",
        *FUZZ_INPUTS,
    )
