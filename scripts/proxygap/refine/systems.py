"""Compare the arms and the baselines with the draft that all loops start from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from proxygap.core.records import Record
from proxygap.refine.comparing import Mean, common_signature, mean_of
from proxygap.refine.joining import Keyed
from proxygap.refine.paired_tests import PairedTest, corrected, paired_test
from proxygap.refine.rounds import Round, read_rounds
from proxygap.refine.summaries import depth_name

MAIN = "main loop"


class Comparison(Record):
    format: Literal[1] = 1
    means: dict[str, dict[str, Mean]]
    """By system, and then by metric."""
    tests: list[PairedTest]


def compare(clusters: Sequence[Keyed], systems: Mapping[str, Sequence[Round]]) -> Comparison:
    """A loop has a round for each depth, and a baseline has one."""
    draft = depth_name(0)
    named = {draft: systems[MAIN][0]}
    for name, rounds in systems.items():
        deeper = {f"{name}, {depth_name(at)}": one for at, one in enumerate(rounds) if at}
        named |= deeper or {name: rounds[0]}
    scores = {name: records.aligned(clusters).scores for name, records in named.items()}
    means: dict[str, dict[str, Mean]] = {name: {} for name in named}
    tests = []
    for metric, rows in scores[draft].items():
        common_signature([row for one in scores.values() for row in one[metric]], metric)
        values = {name: [row.score for row in one[metric]] for name, one in scores.items()}
        for name, column in values.items():
            means[name][rows[0].metric] = mean_of(column)
            if name != draft:
                tests.append(paired_test(rows[0].metric, (draft, values[draft]), (name, column)))
    return Comparison(means=means, tests=corrected(tests))


def read_systems(*, summaries: Sequence[Path], scores: Sequence[Path]) -> dict[str, list[Round]]:
    """From the files of all systems. An arm starts from the main loop's draft."""
    drafts = [path for path in summaries if system_of(path) == MAIN and path.parent.name == "t0"]
    systems = {}
    for name in dict.fromkeys([MAIN, *map(system_of, scores)]):
        own, scored = (
            [one for one in paths if system_of(one) == name] for paths in (summaries, scores)
        )
        shared = drafts if name.startswith("arm ") else []
        systems[name] = read_rounds(summaries=[*shared, *own], audits=[], scores=scored)
    return systems


def system_of(path: Path) -> str:
    """Of a file such as results/refine/arms/NAME/metrics/METRIC/SHARD.jsonl."""
    kind, name = path.parts[-5:-3]
    return f"{kind[:-1]} {name}" if kind in ("arms", "baselines") else MAIN
