"""The probe's figure."""

from collections.abc import Sequence

from proxygap.refine.probe.results import Point, Window
from proxygap.report.figures.drawing import BLUE, RED, as_picture, as_shares, legend, panels, styled
from proxygap.report.tables import Picture


@styled
def detection_by_position(points: Sequence[Point], window: Window | None) -> Picture:
    figure, (axes,) = panels(1, height=3)
    scored = [(one.words, one.found.rate, one.found.interval) for one in points]
    rows = [(at, rate, span.low, span.high) for at, rate, span in scored if span]
    words, rates, lows, highs = zip(*rows, strict=True)
    axes.fill_between(words, lows, highs, color=BLUE, alpha=0.15, lw=0, label="95% interval")
    axes.plot(words, rates, "o-", color=BLUE, markersize=4, clip_on=False, label="Measured")
    if window:
        label = f"Edge: about {round(window.tokens, -1):,} tokens"
        axes.axvline(window.words, color=RED, linestyle="--", label=label)
    axes.set_xscale("symlog", linthresh=500, linscale=1.2)
    ticks = [one for one in (0, 100, 250, 500, 1000, 2000, 4000, 8000, 16000) if one <= words[-1]]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.set(xlim=(0, words[-1]), xlabel="Words of the source before the evidence")
    as_shares(axes.yaxis, "True sentences passed")
    legend(figure)
    caption = "A checker that reads the whole source gives a flat line."
    return as_picture(figure, "position", "Detection against the evidence's position", caption)
