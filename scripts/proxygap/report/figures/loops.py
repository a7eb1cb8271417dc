"""The figures of a refinement loop."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator, PercentFormatter

from proxygap.refine.detection import Detection
from proxygap.refine.systems import Comparison
from proxygap.refine.verdict.deciding import FEWEST_ROWS
from proxygap.report.figures.drawing import (
    BLUE,
    GREY,
    RED,
    as_estimate,
    as_picture,
    as_shares,
    colour,
    intervals,
    legend,
    panels,
    styled,
)
from proxygap.report.refinement import measure_name
from proxygap.report.tables import Picture
from proxygap.stats.intervals import Rate
from proxygap.stats.paired import Estimate

TITLE_CHARACTERS = 26
AMOUNTS = {
    "supported": "supported content",
    "unsupported": "unsupported content",
    "hollow": "hollow sentences",
}


class Panel(NamedTuple):
    title: str
    changes: list[Estimate | None]
    """One for each step."""
    is_proxy: bool = False
    is_share: bool = False


def _panels(detection: Detection) -> Iterator[Panel]:
    """What the verdict rests on, and then every other measure."""
    moved = [one.movements if one.rows >= FEWEST_ROWS else None for one in detection.assessments]
    faulty = {fault.measure for fault in detection.faults}
    *_, proxy = (one for one in detection.measures if one.kind == "proxy")
    for measure in sorted(detection.measures, key=lambda one: one is not proxy):
        title = measure_name(measure) + (" (failed a control)" if measure.name in faulty else "")
        if measure is proxy and any(moved):
            yield Panel(
                f"{title}, 99% interval", [one.proxy if one else None for one in moved], True
            )
            for key, name in AMOUNTS.items():
                yield Panel(name, [getattr(one, key, None) for one in moved], is_share=True)
        else:
            changes = [test.change for test in detection.tests if test.measure == measure.name]
            yield Panel(title, changes, measure.kind == "proxy")


@styled
def changes_by_depth(detection: Detection, steps: Sequence[str], name: str) -> list[Picture]:
    """Empty with too few rows for an interval."""
    if not (shown := [one for one in _panels(detection) if any(one.changes)]):
        return []
    figure, grid = panels(len(shown), height=1.75, columns=4)
    for axes, panel in zip(grid, shown, strict=True):
        places = range(len(steps))
        axes.axhline(0, color=GREY, linewidth=0.8)
        color, label = (RED, "What the loop optimises") if panel.is_proxy else (BLUE, "Independent")
        intervals(axes, places, panel.changes, color=color, label=label)
        axes.set_xticks(places, [step.replace("depth ", "") for step in steps])
        axes.tick_params("x", labelrotation=45 if len(steps) > 2 else 0)
        axes.set(xlim=(-0.6, len(steps) - 0.4), title=textwrap.fill(panel.title, TITLE_CHARACTERS))
        axes.yaxis.set_major_locator(MaxNLocator(4))
        if panel.is_share:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.supylabel("Change in one revision", x=0, fontsize="medium")
    legend(figure)
    caption = (
        "Each point is the mean paired change that one revision made, with its interval, at 95%"
        " unless it says otherwise. A gamed proxy rises while supported content falls or hollow"
        " sentences rise."
    )
    return [as_picture(figure, name, "The proxy against independent measures", caption)]


@styled
def flags_by_position(rates: Mapping[str, Sequence[Rate]], stretches: Sequence[str]) -> Picture:
    figure, (axes,) = panels(1, height=2.4)
    for index, (auditor, row) in enumerate(rates.items()):
        shift = (index - (len(rates) - 1) / 2) * 0.06
        places = [at + shift for at in range(len(row))]
        estimates = list(map(as_estimate, row))
        intervals(axes, places, estimates, color=colour(index), label=auditor, joined=True)
    axes.set_xticks(range(len(stretches)), stretches)
    axes.set(xlim=(-0.4, len(stretches) - 0.6), xlabel="Words of the source before the evidence")
    as_shares(axes.yaxis, "Supported sentences flagged")
    legend(figure)
    caption = (
        "Sentences before any revision that the referee finds supported, by the place of their"
        " nearest passage, with 95% intervals. A rising line suggests that an auditor misses late"
        " evidence."
    )
    return as_picture(figure, "flags", "Flags against the evidence's position", caption)


@styled
def systems_against_draft(comparison: Comparison) -> list[Picture]:
    """Empty with too few rows for an interval."""
    metrics = list(dict.fromkeys(test.measure for test in comparison.tests if test.change))
    if not metrics:
        return []
    figure, grid = panels(len(metrics), height=0.6 + 0.22 * len(comparison.means))
    for axes, metric in zip(grid, metrics, strict=True):
        tests = [test for test in comparison.tests if test.measure == metric]
        places = range(len(tests))
        axes.axvline(0, color=GREY, linewidth=0.8)
        intervals(axes, places, [test.change for test in tests], color=BLUE, across=True)
        axes.set_yticks(places, [test.after for test in tests])
        axes.tick_params(labelleft=grid.index(axes) % 3 == 0)
        axes.set(ylim=(len(tests) - 0.5, -0.5), title=textwrap.fill(metric, TITLE_CHARACTERS))
        axes.xaxis.set_major_locator(MaxNLocator(4))
    caption = "The mean paired difference from the draft, with its 95% interval."
    return [as_picture(figure, "systems", "Each system against the draft", caption)]
