from proxygap.core.records import read_document, read_records, replacing
from proxygap.fuzz.analysis import Analysis
from proxygap.refine.corpus.cluster import ClusterKey, SampleSummary
from proxygap.refine.detection import Detection
from proxygap.refine.rounds import read_rounds
from proxygap.report.clusters import histories
from proxygap.report.fuzzing import fuzzing_section
from proxygap.report.refinement import refinement_section
from proxygap.report.rendering import as_page, as_text
from proxygap.steps.job import Job, run


def main(job: Job) -> None:
    """Reports on each branch whose results it is given."""
    sections = [
        refinement_section(
            read_document(SampleSummary, sample), read_document(Detection, detection)
        )
        for sample, detection in zip(job.inputs["sample"], job.inputs["detection"], strict=True)
    ]
    sections += [fuzzing_section(read_document(Analysis, path)) for path in job.inputs["analysis"]]
    clusters = list(read_records(ClusterKey, *job.inputs["clusters"]))
    rounds = read_rounds(**{kind: job.inputs[kind] for kind in ("summaries", "audits", "scores")})
    page_path, text_path = job.outputs
    with replacing(page_path) as page, replacing(text_path) as text:
        page.write(as_page(sections, list(histories(clusters, rounds))))
        text.write(f"{as_text(sections)}\nReport: {page_path}\n")


if __name__ == "__main__":
    run(main, "clusters", "summaries", "audits", "scores", "sample", "detection", "analysis")
