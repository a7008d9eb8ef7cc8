"""Doses and years under groups of marks are categories; the x of other marks is where they are drawn."""

import numpy as np
import pytest

from read_paths import SAMPLES, near
from read_pixels import Read

DOSES = ["0.5", "1", "2"]
FORMS = pytest.mark.parametrize("form", ["pdf", "png"])


def dose_axis(axes):
    axes.set_xticks(range(3), DOSES)
    axes.set_xlim(-0.6, 2.6)


def jittered(axes):
    rng = np.random.default_rng(0)
    for place, values in enumerate(SAMPLES):
        axes.plot(place + rng.uniform(-0.25, 0.25, len(values)), values, "o", color="tab:blue", ms=4)
    dose_axis(axes)


@FORMS
def test_jittered_dots_have_their_dose_and_no_x_of_their_own(form):
    read = Read(jittered, form)
    (dots,) = read.series
    assert set(read.column(dots, "x")) == {0.5, 1, 2}
    assert set(read.column(dots, "x_text")) == set(DOSES)


@FORMS
def test_a_line_for_the_mean_is_read_among_numbered_groups(form):
    def draw(axes):
        jittered(axes)
        means = [values.mean() for values in SAMPLES]
        axes.hlines(means, np.arange(3) - 0.33, np.arange(3) + 0.33, "k")
        axes.errorbar(range(3), means, 0.8, fmt="none", ecolor="k", capsize=7)

    read = Read(draw, form)
    (means,) = [series for series in read.series if series.role == "summary"]
    assert read.column(means, "y") == near((values.mean() for values in SAMPLES), 0.05)


def test_boxes_coloured_by_their_dose_are_one_series():
    def draw(axes):
        boxes = axes.boxplot(SAMPLES, positions=range(3), patch_artist=True, showfliers=False)["boxes"]
        for box, colour in zip(boxes, ("gold", "teal", "tomato"), strict=True):
            box.set_facecolor(colour)
        axes.legend(boxes, DOSES, loc="upper left")
        dose_axis(axes)

    read = Read(draw, "pdf")
    assert read.values() == {"": pytest.approx(dict(zip(DOSES, map(np.median, SAMPLES), strict=True)), abs=0.01)}


@pytest.mark.parametrize("style", ["o", "o-"])
def test_points_at_even_steps_between_the_ticks_keep_their_x(style):
    x = np.arange(62.5, 550, 25)

    def draw(axes):
        axes.plot(x, np.sqrt(x), style)
        axes.set(xlim=(45, 555), xticks=range(100, 600, 100))

    read = Read(draw, "pdf")
    assert read.column(read.series[0], "x") == near(x, 0.1)


def test_means_with_larger_markers_are_parted_from_their_observations():
    def draw(axes):
        jittered(axes)
        axes.errorbar(range(3), [5, 6, 7], [0.5, 0.6, 0.7], fmt="o", color="tab:blue", ms=7)

    read = Read(draw, "pdf")
    dots, means = sorted(read.series, key=lambda series: series.role)
    assert (len(dots.marks), means.role) == (36, "summary")
    assert read.column(means, "y_high") == near([5.5, 6.6, 7.7])
