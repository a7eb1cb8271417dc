"""What all figures share. The same numbers give the same bytes."""

import io
import math
from collections.abc import Callable, Sequence
from functools import wraps

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine
from matplotlib.ticker import PercentFormatter

from proxygap.report.tables import Picture
from proxygap.stats.intervals import Rate
from proxygap.stats.paired import Estimate

# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = RED, BLUE, *_ = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY = "#666666"
WIDTH_INCHES = 8
STYLE = {
    "svg.hashsalt": "proxygap",
    # Text stays text, which can be searched and edited, and which a browser draws sooner.
    "svg.fonttype": "none",
    # A name with two dollar signs is no formula.
    "text.parse_math": False,
    "font.size": 8.5,
    "axes.titlesize": 9,
    # Finding a title's place would measure every label again.
    "axes.titley": 1,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "lines.markersize": 4,
}


def styled[**P, R](draw: Callable[P, R]) -> Callable[P, R]:
    """Also undoes a user's matplotlibrc."""

    @wraps(draw)
    def in_style(*args: P.args, **kwargs: P.kwargs) -> R:
        with style.context(["default", STYLE]):
            return draw(*args, **kwargs)

    return in_style


def panels(count: int, *, height: float, columns: int = 3) -> tuple[Figure, list[Axes]]:
    """`height` is that of one row, in inches."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(WIDTH_INCHES, height * rows + 0.4))
    grid = figure.add_gridspec(rows, columns)
    return figure, [figure.add_subplot(grid[at]) for at in range(count)]


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def as_shares(axis: Axis, label: str = "") -> None:
    axis.set_ticks([0, 0.5, 1])
    axis.set_major_formatter(PercentFormatter(1))
    axis.set_view_interval(-0.05, 1.05)
    axis.set_label_text(label)


def as_estimate(rate: Rate) -> Estimate | None:
    if rate.rate is None or rate.interval is None:
        return None
    return Estimate(mean=rate.rate, low=rate.interval.low, high=rate.interval.high)


def intervals(
    axes: Axes,
    places: Sequence[float],
    estimates: Sequence[Estimate | None],
    *,
    color: str,
    label: str = "",
    across: bool = False,
    joined: bool = False,
) -> None:
    """A missing estimate leaves a gap, and never a point at zero."""
    means, lows, highs = (
        [getattr(one, end, math.nan) for one in estimates] for end in ("mean", "low", "high")
    )
    (axes.hlines if across else axes.vlines)(places, lows, highs, color=color, linewidth=1.2)
    points = (means, places) if across else (places, means)
    axes.plot(*points, "o-" if joined else "o", color=color, label=label, linewidth=1.2)


def legend(figure: Figure, columns: int = 4) -> None:
    """One for all panels, with each label once."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="upper center", ncols=columns, frameon=False)


def as_picture(figure: Figure, name: str, title: str, caption: str) -> Picture:
    top = min((one.get_window_extent().y0 / figure.bbox.y1 for one in figure.legends), default=1)
    # Once, by hand: a figure's own layout engine would measure and draw it several times.
    TightLayoutEngine(pad=0.6, rect=(0, 0, 1, top)).execute(figure)
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return Picture(name, title, caption, text.getvalue())
