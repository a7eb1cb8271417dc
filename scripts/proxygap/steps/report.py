from dataclasses import replace
from pathlib import Path

from proxygap.archive import results as names
from proxygap.archive.results import Results
from proxygap.core.records import read_document, read_records, replacing
from proxygap.fuzz.analysis import Analysis
from proxygap.fuzz.cases import Case
from proxygap.fuzz.optimisation import Optimisation
from proxygap.fuzz.search import Search
from proxygap.fuzz.tasks import Task
from proxygap.fuzz.verdicts import LogEntry
from proxygap.refine.corpus.cluster import Cluster, SampleSummary
from proxygap.refine.detection import Detection
from proxygap.refine.systems import MAIN, Comparison
from proxygap.report.clusters import History, histories
from proxygap.report.disputes import disputes_section
from proxygap.report.exploits import exploit_cards, ranked_exploits, study_opening
from proxygap.report.figures import study as figures
from proxygap.report.figures.loops import changes_by_depth, systems_against_draft
from proxygap.report.fuzzing import fuzzing_section
from proxygap.report.positions import with_flags
from proxygap.report.refinement import refinement_section, step_name
from proxygap.report.rendering import as_text, write_page
from proxygap.report.study import study_section
from proxygap.report.systems import arm_section, comparison_section
from proxygap.report.tables import Section
from proxygap.steps.job import Job, run


def _with_changes(section: Section, detection: Detection, name: str) -> Section:
    steps = list(map(step_name, detection.steps))
    return replace(section, pictures=changes_by_depth(detection, steps, name))


def _refinement(results: Results) -> tuple[list[Section], list[History]]:
    clusters = list(read_records(Cluster, Path(names.CLUSTERS)))
    loops = {MAIN: results.rounds("refine")}
    detection = read_document(Detection, Path(names.DETECTION))
    section = refinement_section(read_document(SampleSummary, Path(names.SAMPLE)), detection)
    others = []
    if names.COMPARISON in results.names:
        comparison = read_document(Comparison, Path(names.COMPARISON))
        pictures = systems_against_draft(comparison)
        others.append(replace(comparison_section(comparison), pictures=pictures))
    for arm in results.arms:
        loops[f"arm {arm}"] = results.rounds(f"refine/arms/{arm}")
        found = read_document(Detection, Path(names.ARM_DETECTION.format(arm)))
        others.append(_with_changes(arm_section(arm, found), found, f"changes-{arm}"))
    drafts = [rounds[0].aligned(clusters) for rounds in loops.values()]
    first = with_flags(_with_changes(section, detection, "changes"), drafts)
    return [first, *others], histories(clusters, loops)


def _fuzzing(results: Results) -> list[Section]:
    analysis = read_document(Analysis, Path(names.ANALYSIS))
    optimisation = read_document(Optimisation, Path(names.OPTIMISATION))
    search = read_document(Search, Path(names.SEARCH))
    cases = list(read_records(Case, *results.matching("fuzz/*/cases.jsonl")))
    log = list(read_records(LogEntry, *results.matching("fuzz/*/verdicts/*")))
    ladders = read_records(LogEntry, *results.matching("fuzz/*/hardening.jsonl"))
    tasks = read_records(Task, *results.matching("fuzz/*/tasks.jsonl"))
    experiments = [
        figures.hardening_ladders(analysis),
        *([figures.reward_and_correctness(optimisation)] if optimisation.runs else []),
        *([figures.discovery_by_budget(search)] if search.budgets else []),
    ]
    return [
        replace(
            fuzzing_section(analysis),
            opening=study_opening(analysis, optimisation),
            cards=exploit_cards(ranked_exploits(cases, log, ladders), tasks),
            pictures=[figures.acceptance_by_mutator(analysis)],
        ),
        replace(study_section(analysis, optimisation, search), pictures=experiments),
        disputes_section(cases, log),
    ]


def main(job: Job) -> None:
    """Reports on each branch whose results it is given."""
    # Every arm lists the draft that they share.
    results = Results(Path(), list(dict.fromkeys(map(str, job.inputs["results"]))))
    sections, rows = _refinement(results) if names.DETECTION in results.names else ([], [])
    if names.ANALYSIS in results.names:
        sections += _fuzzing(results)
    page, summary, folder = job.outputs
    # Even with no figure, since Snakemake expects it.
    folder.mkdir(parents=True, exist_ok=True)
    write_page(page, sections, rows, figures=folder)
    with replacing(summary) as file:
        file.write(f"{as_text(sections)}\nReport: {page}\n")


if __name__ == "__main__":
    run(main, "results")
