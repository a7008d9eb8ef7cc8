"""Panels that stand close together, and the marks that calibrate them."""

import numpy as np
import pytest
from matplotlib import style

from plotlift.stages.axes.precision import line_through_marks
from plots import TOLERANCE, assert_calibrated, chart, error, panels_of, texts


def test_a_neighbours_legend_is_no_row_of_categories():
    figure, pair = chart(1, 2, size=(5, 2.2), sharey=True)
    for axes in pair:
        axes.plot([1, 5, 9], [12, 20, 45], label="Baseline")
        axes.plot([1, 5, 9], [40, 30, 48], label="Ours")
    pair[0].legend(loc="lower right")
    assert_calibrated(panels_of(figure)[1], pair[1])


def test_the_title_below_is_no_row_of_categories():
    figure, pair = chart(2, 1, size=(3.2, 3.2), sharex=True)
    for axes, title in zip(pair, ("(a) Baseline", "(b) With memory"), strict=True):
        axes.plot([1, 5, 9], [12, 20, 45])
        axes.set_title(title, loc="left")
    upper, lower = panels_of(figure)
    assert_calibrated(upper, pair[0], "x")
    assert (lower.label, lower.title) == ("b", "With memory")


def test_tick_marks_do_not_join_two_pale_frames():
    with style.context(["bmh", {"xtick.direction": "out", "ytick.direction": "out"}]):
        figure, pair = chart(1, 2, size=(5, 2), sharey=True)
        for axes in pair:
            axes.plot([0, 3e5, 7e5], [1, 5, 6])
        panels = panels_of(figure)
    for panel, axes in zip(panels, pair, strict=True):
        assert_calibrated(panel, axes)


def test_a_bar_does_not_part_a_panel():
    sizes = ["125M", "350M", "1.3B", "2.7B", "6.7B", "13B"]
    figure, axes = chart(size=(4, 2.4))
    axes.bar(sizes, [5, 9, 8, 6, 7, 6])
    (panel,) = panels_of(figure)
    assert texts(panel.across) == sizes


def test_a_lone_power_is_read_from_its_minor_ticks_and_not_from_a_neighbour():
    figure, pair = chart(1, 2, size=(5, 2.4))
    pair[0].plot([1, 5, 9], [12, 20, 45])
    pair[1].semilogy([1, 5, 9], [3e-4, 1e-3, 7e-3])
    pair[1].tick_params(which="minor", labelleft=False, length=3)
    panel = panels_of(figure)[1]
    assert error(panel.up, pair[1], "y") < 2 * TOLERANCE
    assert "has one label" in panel.doubts[0].text


def test_repeated_categories_take_the_name_of_their_group():
    figure, axes = chart(size=(4.2, 2.4))
    axes.bar([0, 1, 3, 4], [5, 9, 8, 6], tick_label=["small", "large"] * 2)
    axes.secondary_xaxis(0).set_ticks([0.5, 3.5], ["\nRead", "\nWrite"])
    axes.child_axes[0].tick_params(length=0, pad=9)
    (panel,) = panels_of(figure)
    assert texts(panel.across) == ["Read small", "Read large", "Write small", "Write large"]


def test_a_label_paired_with_a_minor_tick_does_not_bend_the_scale():
    decades, labels = np.array([2.0, 3.0, 4.0]), np.array([100.5, 220.5, 340.2])
    marks = np.array([100.0, 209.0, 214.8, 220.0, 340.0])
    line = line_through_marks(decades, marks[[0, 2, 4]], labels, marks, 10.0)
    assert (line.origin, line.slope) == pytest.approx((-140, 120))
