"""Time the whole study beside a plain implementation, both from cold caches.

python benchmarks/study_speed.py DATA [--clusters 6] [--seed 0] [--precision auto] [--keep FOLDER]
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from agreement import gap_of_means, read, same_rows, same_sentences
from measuring import measure

from proxygap.core.costs import read_costs
from proxygap.core.hardware import cpu_fact
from proxygap.core.records import read_records
from proxygap.refine.corpus.cluster import ClusterKey
from proxygap.refine.detection import detect
from proxygap.refine.rounds import read_rounds

HERE = Path(__file__).resolve().parent
METRICS = ["summac-zs", "alignscore", "bartscore"]
STAGES = {
    "Anchors": "anchors",
    "Generation": "summaries/*",
    "NLI audit": "audits/*/truncated",
    "Entity audit": "audits/*/entity",
    "Metrics": "metrics/*",
    **{f"- {name}": f"metrics/{name}" for name in METRICS},
    "Referee": "reviews",
}


def run_study(given: argparse.Namespace, folder: Path) -> None:
    data = str((given.data / "multinews.jsonl").resolve())
    sample = {"path": data, "size": given.clusters, "seed": given.seed}
    config = {"dataset": sample, "metrics": METRICS, "precision": given.precision}
    (folder / "study.json").write_text(json.dumps(config))
    workflow = ["--snakefile", HERE.parent / "Snakefile", "--configfile", "study.json"]
    snakemake = [sys.executable, "-m", "snakemake", "refine", *workflow, "--cores", "all"]
    measure([*snakemake, "--until", "fetch"], folder)
    ours = measure(snakemake, folder)
    plain = measure([sys.executable, HERE / "study_stages.py", "plain"], folder)
    measure([sys.executable, HERE / "study_stages.py", "products"], folder)
    precision = read(folder.glob("results/refine/reviews/*"))[0]["signature"].split("precision:")[1]
    print(f"{given.clusters} clusters, {cpu_fact('model name')}, {precision.partition('|')[0]}")
    print(f"Whole study: plain {plain}; proxygap {ours}; {plain.seconds / ours.seconds:.1f}x")


def print_stages(folder: Path) -> None:
    ours = {
        str(Path(cost.output).parent.relative_to("results/refine")): cost.seconds
        for cost in read_costs(folder / "results/timings")
        if cost.output.endswith("0000.jsonl")
    }
    plain, products = (
        json.loads((folder / mode / "seconds.json").read_text()) for mode in ("plain", "products")
    )
    for stage, pattern in STAGES.items():
        slow, fast, floor = (
            sum(seconds for name, seconds in side.items() if Path(name).full_match(pattern))
            for side in (plain, ours, products)
        )
        share = f"{floor / fast:.0%} in matrix products"
        print(f"{stage}: plain {slow:.0f} s; proxygap {fast:.0f} s; {slow / fast:.1f}x; {share}")


def print_agreement(ours: Path, plain: Path) -> None:
    def both(pattern: str) -> list[list[object]]:
        return [read(side.glob(f"{pattern}/*.jsonl")) for side in (ours, plain)]

    print("The same anchors:", same_rows(*both("anchors"), "anchors"))
    print("The same texts:", same_rows(*both("summaries/*"), "raw"))
    for name in ("truncated", "entity"):
        print(f"The same flags of {name}:", same_sentences(*both(f"audits/*/{name}"), "flagged"))
    print("The same rulings of the referee:", same_sentences(*both("reviews"), "supported"))
    for name in METRICS:
        print(f"Gap between the means of {name}:", gap_of_means(*both(f"metrics/{name}")))
    clusters = list(read_records(ClusterKey, ours / "clusters.jsonl"))
    for side in (ours, plain):
        rounds = read_rounds(
            summaries=sorted(ours.glob("summaries/*/*")),
            audits=sorted(side.glob("audits/*/*/*")),
            scores=sorted(side.glob("metrics/*/*")),
            reviews=sorted(side.glob("reviews/*")),
        )
        print(f"Verdicts in {side.name}:", [one.verdict for one in detect(clusters, rounds).steps])


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--clusters", type=int, choices=range(2, 51), default=6, metavar="2..50")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--keep", type=Path, help="A new folder for the records of both sides.")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (folder := given.keep or Path(scratch, "study")).mkdir()
        run_study(given, folder)
        print_stages(folder)
        print_agreement(folder / "results/refine", folder / "plain")
