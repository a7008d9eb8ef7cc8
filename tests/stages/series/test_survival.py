"""Arms as they are traced in pixels: the later ones first show where they leave another."""

import numpy as np
import pytest
from matplotlib.lines import Line2D

from plotlift.model.axes import Axis, Panel, Scale
from plotlift.model.geometry import Box
from plotlift.model.series import Mark, Plot, Series
from plotlift.model.text import Text
from plotlift.stages.series.survival import with_survival
from plots import chart, pdf_picture_of, picture_of, plots_in
from read_pixels import Read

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
    (plot,) = with_survival([Plot(panel, arms)], picture_of(figure), Text((), 10))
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
    (plot,) = with_survival([Plot(panel, (arm,))], picture_of(figure), Text((), 10))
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


TIMES, ALIVE = np.array([0, 4, 9, 15, 22, 30, 38]), np.array([1, 0.9, 0.74, 0.6, 0.45, 0.3, 0.3])
LOST = np.array([2, 6.5, 11, 13, 19, 24, 27.5, 34, 36.5])


def draw_arm(axes, marker="+", **line):
    axes.step(TIMES, ALIVE, "C3", where="post", **line)
    axes.plot(LOST, ALIVE[np.searchsorted(TIMES, LOST) - 1], f"C3{marker}", rasterized=line.get("rasterized"))
    axes.set(xlim=(-2, 42), ylim=(0, 1.05), xticks=range(0, 41, 10), yticks=np.linspace(0, 1, 6))


def censored_times(read):
    (arm,) = read.series
    places = [note.start[0] for note in arm.annotations if note.kind == "censored"]
    return read.reading.plots[0].panel.across.scale.to_value(places)


def test_a_curve_that_a_vector_file_holds_as_a_picture_has_its_censor_marks():
    read = Read(lambda axes: draw_arm(axes, rasterized=True), "pdf")
    assert censored_times(read) == pytest.approx(LOST, abs=0.3)


@pytest.mark.parametrize("marker", "os^")
def test_symbols_on_steps_are_censor_marks_and_no_points(marker):
    def draw(axes):
        draw_arm(axes, marker)
        axes.legend(handles=[Line2D([], [], color="C3", marker=marker, label="Treated")])

    assert censored_times(Read(draw)) == pytest.approx(LOST, abs=0.3)


def test_markers_that_straight_lines_join_stay_points_however_steeply_they_fall():
    def draw(axes):
        axes.plot([0, 1, 3, 6, 7, 12, 24], [100, 99, 99, 97, 8, 6, 6], "C0o-")
        axes.set_ylim(0, 105)

    assert [(series.kind, len(series.marks)) for series in Read(draw).series] == [("points", 7)]


@pytest.mark.parametrize("form", ["png", "pdf"])
@pytest.mark.parametrize("entry", [{"label": "Treated-censored"}, {"label": "Censored", "ls": ""}])
def test_an_entry_for_censor_marks_raises_no_doubt(form, entry):
    def draw(axes):
        draw_arm(axes)
        handles = [Line2D([], [], color="C3", label="Treated"), Line2D([], [], color="C3", marker="+", ms=9, **entry)]
        axes.legend(handles=handles, frameon=False)

    read = Read(draw, form)
    assert censored_times(read) == pytest.approx(LOST, abs=0.3)
    assert "legend entry" not in read.reasons


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_numbers_at_risk_within_the_frame(form):
    counts = ["48", "37", "22", "12"]

    def draw(axes):
        draw_arm(axes)
        axes.set_ylim(-0.15)
        for time, count in zip(range(0, 40, 10), counts, strict=True):
            axes.text(time, -0.1, count, ha="center")

    (arm,) = Read(draw, form).series
    assert [note.text for note in arm.annotations if note.kind == "at-risk"] == counts


def test_limits_that_became_a_band_are_no_stray_curves():
    def draw(axes):
        draw_arm(axes)
        for sign in (-1, 1):
            axes.step(TIMES, ALIVE + sign * 0.25 * (1 - ALIVE), "C3--", where="post", lw=1)

    read = Read(draw, "pdf")
    assert ([series.spread for series in read.series], read.reading.status) == (["band"], "ok")


@pytest.mark.parametrize("form", ["png", "pdf"])
@pytest.mark.parametrize("pen", ["C0", "C3--"])
def test_an_arm_whose_name_adds_to_that_of_another_is_an_arm(form, pen):
    def draw(axes):
        draw_arm(axes, label="Stage I")
        axes.step(TIMES, ALIVE**2.5, pen, where="post", label="Stage II")
        axes.legend()

    assert [series.name for series in Read(draw, form).series] == ["Stage I", "Stage II"]
