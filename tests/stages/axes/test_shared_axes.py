"""Panels that leave an axis to a neighbour, and plot areas that other rectangles could be taken for."""

import numpy as np

from plotlift.model.axes import Turn
from plotlift.model.hints import Hints
from plotlift.stages.run import read_figure
from plotlift.stages.values import rows_of
from plots import (
    ENGINE,
    assert_calibrated,
    chart,
    error,
    panels_in,
    panels_of,
    panels_without,
    pdf_picture_of,
    picture_of,
    texts,
)


def without_frames(grid, *sides):
    for axes in np.ravel(grid):
        axes.spines[["top", "right", *sides]].set_visible(False)


def test_a_panel_without_a_base_line_takes_the_axis_and_the_width_of_the_one_below():
    figure, pair = chart(2, 1, size=(3.2, 3.2), sharex=True)
    without_frames(pair)
    pair[0].spines["bottom"].set_visible(False)
    pair[0].tick_params(bottom=False)
    pair[0].plot([1, 2, 4], [12, 45, 20], "o")
    pair[1].plot([1, 5, 9], [520, 600, 850], "o")
    upper, lower = panels_of(figure)
    assert_calibrated(upper, pair[0], "x")
    assert abs(upper.box.right - lower.box.right) < 2


def test_the_heading_of_the_panel_below_is_no_row_of_categories():
    figure, pair = chart(2, 1, size=(3.2, 3.4), sharex=True)
    for axes in pair:
        axes.plot([1, 5, 9], [12, 20, 45])
    pair[1].set_title("Roots", loc="left", pad=2)
    pair[1].set_title("Winter", loc="right", pad=2)
    figure.get_layout_engine().set(h_pad=0.06)
    assert_calibrated(panels_of(figure)[0], pair[0])


def test_a_panel_above_an_empty_cell_takes_the_axis_with_its_tick_marks_and_says_so():
    figure, grid = chart(2, 2, size=(4.6, 3.2), sharex=True)
    for axes in grid.flat:
        axes.plot([0, 20, 40], [12, 20, 45])
        axes.set_xticks([0, 10, 20, 30, 40])
    grid[1, 1].remove()
    panel = panels_of(figure)[1]
    assert_calibrated(panel, grid[0, 1], "x")
    assert ["same tick marks" in doubt.text for doubt in panel.doubts] == [True]


def test_a_shaded_period_is_no_plot_area():
    figure, axes = chart(size=(3.2, 2.2))
    without_frames(axes)
    for span in ((0, 25), (65, 100)):
        axes.axvspan(*span, color="0.8", linewidth=0)
    axes.plot([5, 50, 95], [12, 40, 25])
    axes.set_xlim(0, 100)
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)
    assert abs(panel.box.width - axes.bbox.width) < 3


def test_bars_of_full_height_are_no_panels():
    figure, axes = chart(size=(3.2, 2.6))
    without_frames(axes, "bottom")
    names = ["North", "South", "East", "West"]
    axes.bar(names, [100] * 4, color="tab:blue", edgecolor="k")
    axes.bar(names, [40, 25, 60, 30], color="tab:red", edgecolor="k")
    axes.set_ylim(0, 100)
    (panel,) = panels_of(figure)
    assert texts(panel.across) == names


def test_a_low_frame_above_a_break_carries_on_the_axis():
    figure, (cap, body) = chart(2, 1, size=(3.2, 3), sharex=True, height_ratios=(1, 3))
    for axes in (cap, body):
        axes.plot([1, 5, 9], [12, 850, 25], "o")
    cap.set(ylim=(750, 950), yticks=[800, 900])
    body.set(ylim=(0, 45), yticks=[0, 10, 20, 30, 40])
    (panel,) = panels_of(figure)
    assert texts(panel.up)[:4] == ["900", "800", "40", "30"]
    assert error(panel.up, body, "y") < 0.01
    assert "broken" in panel.doubts[0].text


def test_axes_with_labels_only_at_their_ends_are_read():
    figure, axes = chart(size=(2.8, 2.4))
    without_frames(axes)
    axes.plot([0, 5, 10], [60, 100, 30])
    axes.set(xlim=(0, 10), ylim=(0, 120))
    axes.set_xticks([0, 5, 10], ["0", "", "10"])
    axes.set_yticks([0, 60, 120], ["0", "", "120"])
    (panel,) = panels_without(figure, "0")
    assert_calibrated(panel, axes)


def test_a_third_y_axis_gets_the_series_of_its_colour():
    figure, first = chart(size=(5, 2.4))
    all_axes = first, first.twinx(), first.twinx()
    all_axes[2].spines["right"].set_position(("outward", 45))
    curves = [40, 30, 20], [20, 70, 50], [1, 2, 7]
    for axes, colour, top, ys in zip(all_axes, "brg", (50, 100, 8), curves, strict=True):
        axes.plot([1, 5, 9], ys, colour)
        axes.set_ylim(0, top)
        axes.tick_params(axis="y", labelcolor=colour)
    plots = read_figure(pdf_picture_of(figure), Hints(), ENGINE).plots
    found = [[rows_of(plot, series, Turn())[-1].y for series in plot.series] for plot in plots]
    assert np.allclose(found, [[20], [50], [7]], atol=0.1)


def test_the_ticks_of_a_third_y_axis_are_no_legend():
    figure, first = chart(size=(7, 4))
    all_axes = first, first.twinx(), first.twinx()
    all_axes[2].spines["right"].set_position(("outward", 60))
    for axes, colour, top, name in zip(all_axes, "brg", (50, 100, 8), ("Head", "Efficiency", "Power"), strict=True):
        axes.plot([1, 9], [top / 8, 7], colour)
        axes.set(ylim=(0, top), ylabel=name)
        axes.tick_params(axis="y", colors=colour)
    reading = read_figure(picture_of(figure), Hints(), ENGINE)
    assert [plot.panel.up.label for plot in reading.plots] == ["Head", "Efficiency", "Power"]
    assert not reading.keys.legends


def test_a_panel_with_a_y_label_of_its_own_and_no_ticks_borrows_no_scale():
    figure, pair = chart(1, 2, size=(5, 2.2))
    pair[0].plot([1, 5, 9], [12, 20, 45])
    pair[1].plot([1, 5, 9], [700, 200, 400])
    pair[1].set(yticks=[], ylabel="Intensity (a.u.)")
    left, right = panels_in(pdf_picture_of(figure))
    assert texts(left.up) == ["40", "30", "20"]
    assert (right.up.scale, right.up.label) == (None, "Intensity (a.u.)")


def test_a_panel_with_its_own_label_and_other_tick_marks_borrows_no_scale():
    figure, (left, right) = chart(1, 2, size=(6.4, 2.8))
    left.plot([0, 1, 2], [10, 35, 50])
    right.plot([0, 1, 2], [0.1, 0.8, 0.3])
    right.set(ylabel="Intensity (a.u.)", yticks=[0.18, 0.41, 0.64], yticklabels=[])
    assert [panel.up.scale is None for panel in panels_of(figure)] == [False, True]
