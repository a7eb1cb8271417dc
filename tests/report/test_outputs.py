import json
from zipfile import ZipFile

import matplotlib as mpl
from loops import CLUSTERS, round_of

from proxygap.archive.formats import as_latex
from proxygap.archive.provenance import Run
from proxygap.archive.writing import write_archive
from proxygap.core.records import read_document, read_records
from proxygap.fuzz.analysis import Analysis
from proxygap.fuzz.cases import Case
from proxygap.fuzz.optimisation import Optimisation
from proxygap.fuzz.verdicts import LogEntry
from proxygap.refine.detection import detect
from proxygap.report.exploits import ranked_exploits, study_opening
from proxygap.report.figures.loops import flags_by_position
from proxygap.report.refinement import conditions_table
from proxygap.stats.intervals import Rate, rate_of


def test_an_archive_without_sources_has_the_figures_and_no_source(reported, monkeypatch):
    folder, names = reported
    monkeypatch.chdir(folder)
    config, provenance = (
        json.loads((folder / name).read_text()) for name in ("config.json", "provenance.json")
    )
    config |= {"archive": {"sources": False}, "arms": [], "baselines": [], "judges": []}
    parts = [*provenance["parts"], provenance["parts"][-1] | {"name": "referee"}]
    run = Run(config=config, parts=parts, sentences=None, commit=None, diff="")
    write_archive(folder / "archive.zip", run=run, names=names)

    source = b"They reached Norway in a week."
    assert source in (folder / "results/report.html").read_bytes()
    with ZipFile(folder / "archive.zip") as archive:
        assert source not in archive.read("results/report.html")
        assert b'id="histories"' in archive.read("results/report.html")
        assert "results/figures/hardening.svg" in json.loads(archive.read("manifest.json"))["files"]


def test_a_figure_has_the_same_bytes_and_reads_no_name_as_a_formula():
    def svg():
        return flags_by_position({r"$\oops$": [rate_of([1], [4]), rate_of([], [])]}, "ab").svg

    first = svg()
    with mpl.rc_context({"font.size": 30, "lines.color": "red"}):
        assert svg() == first


def test_a_name_stays_text_in_latex():
    rounds = [round_of(depth, {"alignscore": 0.5}) for depth in (0, 1)]
    table = conditions_table(detect(CLUSTERS, rounds), [r"\input{x} & 5%"])
    assert r"\textbackslash{}input\{x\} \& 5\%" in as_latex(table)


def test_findings_add_up_to_the_false_positives_and_name_their_fix(reported):
    fuzz = reported[0] / "results/fuzz"
    exploits = ranked_exploits(
        read_records(Case, *fuzz.glob("*/cases.jsonl")),
        read_records(LogEntry, *fuzz.glob("*/verdicts/*")),
        read_records(LogEntry, *fuzz.glob("*/hardening.jsonl")),
    )
    sizes = [len(one.cases) for one in exploits]
    rates = read_document(Analysis, fuzz / "analysis.json").verifiers
    assert sum(sizes) == sum(one.false_positive.count for one in rates)
    assert sizes == sorted(sizes, reverse=True)
    fixes = {case.mutator: one.fix for one in exploits for case in one.cases}
    assert "`marker`" in fixes["marker_missing"]


def test_a_verifier_that_always_fails_does_not_look_sound(reported):
    analysis = read_document(Analysis, reported[0] / "results/fuzz/analysis.json")
    undecided = {"false_positive": Rate(count=0, total=9), "errors": 9}
    broken = {"verifiers": [analysis.verifiers[0].model_copy(update=undecided)]}
    opening = study_opening(analysis.model_copy(update=broken), Optimisation(adaptive=[], runs=[]))
    assert (opening.tone, opening.evidence) == ("bad", ["math/buggy fails on 9 cases."])
