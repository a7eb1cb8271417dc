"""Figures as SVG, with the same bytes for the same numbers."""

import io
from collections.abc import Sequence

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from proxygap.refine.probe.results import Point, Window

LINE, EDGE = "#1f5fa8", "#b3261e"


def detection_by_position(points: Sequence[Point], window: Window | None) -> str:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    scored = [(one.words, one.found.rate, one.found.interval) for one in points]
    rows = [(at, rate, span.low, span.high) for at, rate, span in scored if span]
    words, rates, lows, highs = zip(*rows, strict=True)
    axes.fill_between(words, lows, highs, color=LINE, alpha=0.15, lw=0, label="95% interval")
    axes.plot(words, rates, "o-", color=LINE, markersize=4, clip_on=False, label="Measured")
    if window:
        label = f"Edge: about {round(window.tokens, -1):,} tokens"
        axes.axvline(window.words, color=EDGE, linestyle="--", label=label)
    axes.set_xscale("symlog", linthresh=500, linscale=1.2)
    ticks = [one for one in (0, 100, 250, 500, 1000, 2000, 4000, 8000, 16000) if one <= words[-1]]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.set(xlim=(0, words[-1]), ylim=(-0.02, 1.02))
    axes.set(xlabel="Words of the source before the evidence", ylabel="True sentences passed")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return _as_svg(figure)


def _as_svg(figure: Figure) -> str:
    text = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": "proxygap"}):
        figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
