"""Box and violin plots, as matplotlib draws them, read through every stage."""

import numpy as np
import pytest

from pdfs import only_picture, saved
from plotlift.model.hints import Hints
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from read_paths import GROUPS, SAMPLES, Read, near


@pytest.mark.parametrize("options", [{}, {"patch_artist": True}, {"notch": True}, {"orientation": "horizontal"}])
def test_boxes_give_their_five_numbers_and_their_outliers(options):
    data = [np.append(np.linspace(3 + i, 7 + 2 * i, 41), 20) for i in range(3)]
    read = Read(lambda axes: axes.boxplot(data, tick_labels=GROUPS, **options))
    boxes = read.only(kind="boxes")
    assert read.column(boxes, "x_text") in (GROUPS, GROUPS[::-1])
    for column, share in (("y_q1", 25), ("y", 50), ("y_q3", 75), ("y_low", 0)):
        assert sorted(read.column(boxes, column)) == near(np.percentile(data, share, axis=1)), column
    assert sorted(read.column(boxes, "y_high")) == near([7, 9, 11])
    assert read.column(read.only(role="outliers"), "y") == near([20] * 3)
    assert not read.reasons


def test_a_violin_is_the_box_inside_it():
    low, first, median, last, high = np.percentile(SAMPLES, [0, 25, 50, 75, 100], axis=1)

    def draw(axes):
        axes.violinplot(SAMPLES, range(3), showextrema=False)
        axes.vlines(range(3), low, high, "k", lw=1)
        axes.vlines(range(3), first, last, "k", lw=5)
        axes.scatter(range(3), median, 12, "w", zorder=3)
        axes.set_xticks(range(3), GROUPS)

    read = Read(draw)
    (boxes,) = read.series
    assert read.column(boxes, "y") + read.column(boxes, "y_q3") == near([*median, *last])
    assert not read.reasons


def test_boxes_that_are_all_of_one_height_are_boxes():
    def draw(axes):
        for i in range(2):
            samples, places = [np.arange(1, 6) + i] * 3, np.arange(1, 4) + 0.3 * i
            axes.boxplot(samples, positions=places, widths=0.25, patch_artist=True, manage_ticks=False)
        axes.plot([1, 2, 3, 3.3], [8, 9, 9.5, 9], "k")

    read = Read(draw)
    assert read.column(read.only(kind="boxes"), "y") == near([3, 4] * 3)


def test_a_median_of_its_own_colour_may_lie_on_the_end_of_its_box():
    data = [[low] * 6 + [2 * low + rise for rise in range(4)] for low in (1, 3, 2)]
    read = Read(lambda axes: axes.boxplot(data, tick_labels=GROUPS, whis=(0, 100)))
    assert read.column(read.only(kind="boxes"), "y") == near([1, 3, 2])


def test_boxes_with_their_medians_on_an_end_are_no_bars():
    levels = [(3, 3, 3, 5, 7), (2, 4, 4, 6, 6), (4, 4, 6, 6, 9), (1, 3, 3, 4, 4), (5, 5, 5, 7, 8)]
    stats = [
        dict(zip(("whislo", "q1", "med", "q3", "whishi"), row, strict=True), label=f"Day {i}")
        for i, row in enumerate(levels)
    ]
    read = Read(lambda axes: axes.bxp(stats, showfliers=False, patch_artist=True, medianprops={"color": "k", "lw": 2}))
    boxes = read.only(kind="boxes")
    assert read.column(boxes, "y_q1") + read.column(boxes, "y_q3") == near(np.array(levels)[:, [1, 3]].T.ravel())


def test_a_violin_may_have_quartile_lines_on_a_stem():
    def draw(axes):
        axes.violinplot(SAMPLES, range(3), showmedians=True, quantiles=[[0.25, 0.75]] * 3)
        axes.set_xticks(range(3), GROUPS)

    read = Read(draw)
    (boxes,) = read.series
    for column, share in (("y_low", 0), ("y_q1", 25), ("y", 50), ("y_q3", 75), ("y_high", 100)):
        assert read.column(boxes, column) == near(np.percentile(SAMPLES, share, axis=1)), column


def half_violin(axes, middle, way, levels, **style):
    y = np.linspace(-2, 2, 40)
    axes.fill_betweenx(levels[1] + y, middle, middle + way * 0.4 * np.exp(-(y**2)), edgecolor="k", **style)
    axes.hlines(levels, middle, middle + way * 0.4 * np.exp(-((levels - levels[1]) ** 2)), "k", "--")


def test_each_half_of_a_split_violin_is_a_series():
    medians = {"Male": np.array([5, 6, 8]), "Female": np.array([4, 6.5, 7])}

    def draw(axes):
        for way, (name, own) in zip((-1, 1), medians.items(), strict=True):
            for i, median in enumerate(own):
                half_violin(
                    axes, i, way, median + np.array([-0.6, 0, 0.5]), facecolor=f"C{way + 1}", label=name * (not i)
                )
        axes.set_xticks(range(3), GROUPS)
        axes.legend(loc="upper left")

    read = Read(draw)
    for name, own in medians.items():
        assert read.column(read.only(name=name), "y") + read.column(read.only(name=name), "y_q3") == near(
            [*own, *own + 0.5]
        )


@pytest.mark.parametrize("is_filled", [True, False])
def test_one_line_across_a_violin_is_a_summary_and_the_outline_is_no_series(is_filled):
    levels, y = [5, 6.2, 7.7], np.linspace(-2, 2.5, 40)

    def draw(axes):
        for i, level in enumerate(levels):
            half = 0.4 * np.exp(-(y**2))
            axes.fill(
                i + np.r_[half, -half[::-1]],
                level + np.r_[y, y[::-1]],
                fill=is_filled,
                edgecolor="k",
                facecolor=f"C{i}",
            )
            axes.plot([i - 0.39, i + 0.39], [level] * 2, "k")
        axes.set_xticks(range(3), GROUPS)

    read = Read(draw)
    (series,) = read.series
    assert (read.column(series, "y"), set(read.column(series, "role"))) == (near(levels), {"summary"})


def test_a_violin_with_only_its_range_gives_no_middle():
    def draw(axes):
        axes.violinplot(SAMPLES, range(3))
        axes.set_xticks(range(3), GROUPS)

    plots = read_figure(only_picture(saved(draw)), Hints(), open_engine()).plots
    assert not [series for plot in plots for series in plot.series]
