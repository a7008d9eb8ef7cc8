"""Series whose legend does not show them just as they are drawn."""

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from pdfs import only_picture, saved
from plotlift.model.axes import Turn
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry
from plotlift.stages.series.vector.likeness import looks_of_samples
from plotlift.stages.series.vector.parts import Marker, Paint, Parts
from plotlift.stages.values import rows_of
from plots import plots_in
from read_paths import Read, near

X, Y = np.arange(1.0, 6), np.array([2.0, 3.5, 3.1, 5.2, 4.4])
BESIDE = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "frameon": False}


def first_values(draw):
    (plot,) = plots_in(only_picture(saved(draw)))
    return sorted((series.name, round(rows_of(plot, series, Turn())[0].y, 2)) for series in plot.series)


def test_the_grey_ground_of_every_sample_names_no_bars_of_that_grey():
    def draw(axes):
        axes.bar(X, Y / 2, color="0.9")
        lines = axes.plot(X, Y, "C0", X, Y + 1, "C1")
        axes.legend([(Patch(facecolor="0.9"), line) for line in lines], ["Wheat", "Barley"], **BESIDE)

    assert first_values(draw) == [("", 1), ("Barley", 3), ("Wheat", 2)]


def test_swatches_that_each_have_a_frame_around_them_are_known_by_their_fills():
    def draw(axes):
        axes.bar(X - 0.2, Y, 0.4, color="C0", edgecolor="k")
        axes.bar(X + 0.2, Y + 1, 0.4, color="C1", edgecolor="k")
        swatches = [(Patch(facecolor=colour), Patch(fill=False)) for colour in ("C1", "C0")]
        for frame in axes.legend(swatches, ["Wheat", "Barley"], **BESIDE).findobj(Rectangle)[1::2]:
            frame.set_bounds(-1.5, -1.5, 23, 10)

    assert first_values(draw) == [("Barley", 2), ("Wheat", 3)]


def test_entries_that_are_left_over_name_the_series_of_roughly_their_colours():
    def draw(axes):
        axes.plot(X, Y, "#ff0000", X, Y + 1, "#0000ff")
        axes.legend([Line2D([], [], color=colour) for colour in ("#3050b0", "#c04030")], ["Wheat", "Barley"], **BESIDE)

    assert first_values(draw) == [("Barley", 2), ("Wheat", 3)]


def test_an_area_with_a_black_rim_is_named_by_its_fill():
    def draw(axes):
        for xs, ys, colour, name in ((X, Y, "C0", "Wheat"), (X + 2, Y + 1, "C1", "Barley")):
            axes.fill_between(xs, ys, facecolor=colour, alpha=0.5, label=name)
            axes.plot(xs, ys, "k")
        axes.legend(**BESIDE)

    assert first_values(draw) == [("Barley", 3), ("Wheat", 2)]


def test_a_shaded_period_is_no_series_though_the_legend_names_it():
    def draw(axes):
        axes.plot(X, Y, label="Wheat")
        axes.axvspan(2.2, 3.6, facecolor="gold", alpha=0.3, label="Drought")
        axes.legend(**BESIDE)

    assert first_values(draw) == [("Wheat", 2)]


def test_a_black_marker_in_the_legend_names_no_bare_black_line():
    def draw(axes):
        axes.plot(X, Y, "ko", label="Wheat")
        axes.plot(X, X / 2 + 1, "k")
        axes.legend(**BESIDE)

    assert first_values(draw) == [("", 1.5), ("Wheat", 2)]


def test_a_coloured_line_in_the_legend_names_the_bars_of_its_colour():
    def draw(axes):
        axes.bar(X - 0.2, Y, 0.4, color="C0")
        axes.bar(X + 0.2, Y + 1, 0.4, color="C1")
        axes.legend([Line2D([], [], color=colour) for colour in ("C1", "C0")], ["Wheat", "Barley"], **BESIDE)

    assert first_values(draw) == [("Barley", 2), ("Wheat", 3)]


def test_the_median_line_in_the_key_of_every_box_names_no_black_line():
    def draw(axes):
        for i, colour in enumerate(("C0", "C1")):
            looks = {"patch_artist": True, "boxprops": {"facecolor": colour}, "medianprops": {"color": "k"}}
            samples = [X + i, 1.2 * X + i, 1.4 * X + i]
            axes.boxplot(samples, positions=X[:3] + 0.3 * i, widths=0.25, manage_ticks=False, **looks)
        (line,) = axes.plot([1, 2, 3, 3.3], [8, 9, 9.5, 9], "k")
        keys = [(Patch(facecolor=colour, edgecolor="k"), line) for colour in ("C0", "C1")]
        axes.legend(keys, ["Wheat", "Barley"], **BESIDE)

    assert first_values(draw) == [("", 8), ("Barley", 4), ("Wheat", 3)]


def test_patterned_swatches_of_other_colours_name_the_patterned_bars_in_order():
    def draw(axes):
        axes.bar(X - 0.2, Y, 0.4, facecolor="w", edgecolor="r", hatch="//")
        axes.bar(X + 0.2, Y + 1, 0.4, facecolor="w", edgecolor="b", hatch="..")
        swatches = [Patch(facecolor="w", edgecolor="g", hatch=hatch) for hatch in ("////", "....")]
        axes.legend(swatches, ["Wheat", "Barley"], **BESIDE)

    assert first_values(draw) == [("Barley", 3), ("Wheat", 2)]


def test_the_black_rims_of_areas_side_by_side_are_not_one_line():
    def draw(axes):
        for xs, ys, colour, name in ((X, Y, "C0", "Wheat"), (X + 5, Y + 1, "C1", "Barley")):
            axes.fill_between(xs, ys, facecolor=colour, label=name)
            axes.plot(xs, ys, "k")
        axes.legend(**BESIDE)

    assert first_values(draw) == [("Barley", 3), ("Wheat", 2)]


@pytest.mark.parametrize("hatches", ["/.", "/\\", "x+", "-|", ".*"])
def test_white_swatches_name_the_coloured_bars_of_their_hatches(hatches):
    def draw(axes):
        axes.bar(X - 0.2, Y, 0.4, facecolor="C0", edgecolor="k", hatch=2 * hatches[0])
        axes.bar(X + 0.2, Y + 1, 0.4, facecolor="C1", edgecolor="k", hatch=2 * hatches[1])
        pairs = zip(hatches, ["Wheat", "Barley"], strict=True)
        swatches = [Patch(facecolor="w", edgecolor="k", hatch=3 * hatch, label=name) for hatch, name in pairs]
        axes.legend(handles=swatches if hatches == ".*" else swatches[::-1], **BESIDE)  # only order tells dots apart

    assert first_values(draw) == [("Barley", 3), ("Wheat", 2)]


def test_markers_of_one_entry_that_differ_in_size_and_outline_are_one_series():
    def draw(axes):
        axes.scatter([1, 2, 3, 4], [2, 3, 5, 4], c="tab:orange", label="Clinical")
        axes.scatter([5, 6, 7], [6, 5, 7], s=60, c="tab:orange", ec="white")
        axes.scatter([1, 3, 5], [1, 2, 2], c="tab:blue", label="Other")
        axes.legend()

    read = Read(draw)
    assert read.column(read.only(name="Clinical"), "x") == near(range(1, 8))


def test_contours_behind_a_trajectory_are_no_series():
    def draw(axes):
        x = np.linspace(-2, 2, 40)
        axes.contour(x, x, x[:, None] ** 2 + 2 * x**2, 12, colors="grey", linewidths=0.6)
        axes.plot([1.8, 1, 0.6, 0], [1.8, 0.4, 0.5, 0], color="red", label="SGD")
        axes.legend()

    assert [series.name for series in Read(draw).series] == ["SGD"]


def test_a_grey_ground_that_only_one_sample_takes_in_does_not_hide_its_marker():
    def marker(y, size, shape, colour, order):
        box = Box(50, y, 50, y).grown(size / 2)
        outline = np.array([(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)])
        return Marker(50, y, box, shape, Paint(colour), None, order, Box(0, 0, 200, 200), outline)

    red, blue = (248, 118, 109), (0, 191, 196)
    ground, first = marker(50, 44, "square", (242, 242, 242), 0), marker(50, 10, "circle", red, 1)
    second = marker(95, 10, "circle", blue, 3)
    entries = [Entry("Wheat", Box(80, 40, 140, 60), ground.box), Entry("Barley", Box(80, 85, 140, 105), second.box)]
    looks = looks_of_samples(entries, [Parts(markers=[ground, first]), Parts(markers=[second])], 16)
    assert [look.paint.colour for look in looks] == [red, blue]
