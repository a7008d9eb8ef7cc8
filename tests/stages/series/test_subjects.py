"""Pictures that show each subject beside the summary."""

import numpy as np
import pytest

from read_pixels import GROUPS, Read

MEANS, SPREADS = np.array([3, 5, 4]), np.array([0.6, 0.9, 0.7])


def dots(axes, places, means):
    rng = np.random.default_rng(4)
    x = np.repeat(places, 4) + np.tile([-0.17, -0.08, 0.03, 0.15], len(places))
    axes.scatter(x, rng.normal(np.repeat(means, 4), 0.7), s=18, c="white", ec="black", zorder=3)


def test_bars_with_dots_keep_their_error_bars():
    def draw(axes):
        axes.bar(GROUPS, MEANS, yerr=[0 * SPREADS, SPREADS], color=["0.9", "0.7", "0.5"], ec="black", capsize=6)
        dots(axes, range(3), MEANS)

    read = Read(draw)
    bars, points = sorted(read.series, key=lambda series: series.kind)
    assert read.column(bars, "y") == pytest.approx(MEANS, abs=0.04)
    assert read.column(bars, "y_high") == pytest.approx(MEANS + SPREADS, abs=0.05)
    assert (len(points.marks), points.spread) == (12, "")


def test_bars_in_colours_of_their_own_are_given_once():
    scores = [61.2, 64.8, 70.1, 72.5]

    def draw(axes):
        axes.bar_label(axes.bar([*GROUPS, "Top"], scores, color=list("rgbc")), fmt="%.1f%%")
        axes.axhline(68, ls="--", c="k")
        axes.text(-0.3, 68.3, "Human")

    read = Read(draw, size=(6, 4), ylim=(55, 75))
    (bars,) = read.series
    assert read.column(bars, "y") == pytest.approx(scores, abs=0.1)


def test_bars_of_a_group_that_touch_are_no_stack_of_areas():
    def draw(axes):
        for shift, name, colour in ((-0.24, "Young", "#6baed6"), (0.24, "Old", "#fdae6b")):
            axes.bar(np.arange(3) + shift, MEANS + 4 * shift, 0.48, label=name, color=colour)
            dots(axes, np.arange(3) + shift, MEANS + 4 * shift)
        axes.set(xticks=range(3), xticklabels=["1", "2", "3"], ylim=(0, 10))
        axes.legend()

    assert [series.name for series in Read(draw).series if series.kind == "bars"] == ["Young", "Old"]
