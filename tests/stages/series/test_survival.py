"""Arms as they are traced in pixels: the later ones first show where they leave another."""

import numpy as np
import pytest
from matplotlib.lines import Line2D

from plotlift.model.axes import Axis, Panel, Scale
from plotlift.model.geometry import Box
from plotlift.model.legend import Keys
from plotlift.model.series import Mark, Plot, Series
from plotlift.model.text import Text
from plotlift.stages.series.survival import with_survival
from plots import chart, pdf_picture_of, picture_of, plots_in

ARMS = {
    "first": [(50, 54), (90, 54), (90, 120), (200, 120), (200, 220), (400, 220)],
    "late": [(150, 56), (150, 160), (300, 160), (300, 260), (400, 260)],
    "level": [(49, 50.1), (51, 50.1), (320, 50)],
}


def test_an_arm_without_events_and_one_that_starts_beneath_it_are_arms():
    figure, axes = chart()
    axes.remove()
    across, up = Scale("linear", (50, 400), (0, 35)), Scale("linear", (50, 300), (1, 0))
    panel = Panel(Box(50, 40, 400, 300), Axis(scale=across), Axis(scale=up))
    arms = tuple(Series("line", tuple(Mark(*place) for place in places), name=name) for name, places in ARMS.items())
    for places in ARMS.values():
        figure.add_artist(Line2D(*np.transpose([(x, 330 - y) for x, y in places]), color="k", transform=None))
    (plot,) = with_survival([Plot(panel, arms)], picture_of(figure), Text((), 10), Keys())
    assert [(arm.survival, arm.marks[0].x <= 50) for arm in plot.series] == [(True, True)] * 3


@pytest.mark.parametrize("is_drawn", [True, False])
def test_a_steep_start_that_the_trace_lacks_is_added_only_where_ink_shows_it(is_drawn):
    figure, axes = chart()
    axes.remove()
    across, up = Scale("linear", (60, 410), (0, 35)), Scale("linear", (50, 300), (1, 0))
    panel = Panel(Box(45, 40, 420, 300), Axis(scale=across), Axis(scale=up))
    traced = [(68, 100), (120, 100), (120, 160), (200, 160), (200, 220), (400, 220)]
    drawn = [(60, 50)] * is_drawn + traced
    figure.add_artist(Line2D(*np.transpose([(x, 330 - y) for x, y in drawn]), color="k", transform=None))
    arm = Series("line", tuple(Mark(*place) for place in traced))
    (plot,) = with_survival([Plot(panel, (arm,))], picture_of(figure), Text((), 10), Keys())
    assert (plot.series[0].survival, plot.series[0].marks[0].y) == (is_drawn, 50 if is_drawn else 100)


def test_an_entry_for_the_censor_marks_of_an_arm_is_no_arm():
    figure, axes = chart(size=(6, 4))
    rng, marked = np.random.default_rng(1), []
    for name, colour, scale in (("Surgery", "#3e58ac", 30), ("Control", "#2eb848", 15)):
        times, shares = np.r_[0, np.sort(rng.exponential(scale, 25)).clip(0, 60)], 1 - np.arange(26) / 32
        axes.step(times, shares, where="post", color=colour, label=name, lw=1)
        lost = rng.uniform(3, times[-1], 8)
        axes.plot(lost, shares[np.searchsorted(times, lost) - 1], "+", color=colour, ms=8)
        marked.append(Line2D([], [], color=colour, marker="+", label=f"{name}-censored", lw=1, ms=8))
    axes.legend(handles=axes.get_legend_handles_labels()[0] + marked, loc=(1.02, 0.7), frameon=False)
    (plot,) = plots_in(picture_of(figure))
    assert sorted(series.name for series in plot.series) == ["Control", "Surgery"]


def test_an_arm_that_is_drawn_again_for_its_censor_marks_keeps_them():
    figure, axes = chart(size=(6, 4))
    times, lost, styles = np.arange(8), np.array([1.5, 2.4, 4.3, 5.6, 6.5]), ("#3e58ac", "#2eb848")
    for name, colour, rate in zip(("Surgery", "Control"), styles, (15, 9), strict=True):
        axes.plot(lost, 1 - np.floor(lost) / rate, ls="", marker="+", ms=8, color=colour)
        axes.step(times, 1 - times / rate, where="post", color=colour, label=f"{name}-censored", lw=0.8, ls="--")
        axes.step(times, 1 - times / rate, where="post", color=colour, label=name, lw=1.5)
    axes.legend(loc="lower left", handlelength=3)
    (plot,) = plots_in(pdf_picture_of(figure))
    marks = {series.name: sum(note.kind == "censored" for note in series.annotations) for series in plot.series}
    assert marks == {"Surgery": 5, "Control": 5}
