"""Pies and radar charts as other programs draw them, with legends that are hard to match."""

import numpy as np
import pytest
from matplotlib.patches import Polygon

from pdfs import only_picture, saved
from plotlift.model.hints import Hints
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from plotlift.stages.values import rows_of

TREES, SHARES = ["Alder", "Birch", "Cedar", "Maple"], [50, 27, 15, 8]
SPOKES = ["Speed", "Cost", "Size", "Range", "Noise"]
SCORES = {"Old": [2, 3, 1.2, 3.8, 2.5], "New": [3.5, 1.5, 3, 2.3, 1], "Next": [1, 2.2, 2, 1.2, 3.6]}


def values(draw):
    """By series, and then by category."""
    reading = read_figure(only_picture(saved(draw)), Hints(), open_engine())
    (plot,) = reading.plots
    return {each.name: {row.x_text: row.y for row in rows_of(plot, each, reading.turn)} for each in plot.series}


def near(names, numbers):
    return pytest.approx(dict(zip(names, numbers, strict=True)), abs=0.05)


def on_circle(turns, radii=1):
    return np.column_stack([radii * np.sin(2 * np.pi * turns), radii * np.cos(2 * np.pi * turns)])


@pytest.mark.parametrize("cuts", [2, 30], ids=["R", "ggplot2"])
def test_slices_may_be_polygons_with_sides_in_pieces(cuts):
    def draw(axes):
        edges = np.cumsum([0, *SHARES]) / 100
        for i, name in enumerate(TREES):
            arc = on_circle(np.linspace(edges[i], edges[i + 1], 2 * SHARES[i]))
            axes.add_patch(
                Polygon(
                    [*arc, *np.linspace(arc[-1], (0, 0), cuts)[1:], *np.linspace((0, 0), arc[0], cuts)[1:-1]],
                    facecolor=f"C{i}",
                    edgecolor="k",
                )
            )
            axes.text(*1.25 * arc[len(arc) // 2], name, ha="center", va="center")
        axes.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect=1)
        axes.axis("off")

    assert values(draw) == {"": near(TREES, SHARES)}


def test_hatched_slices_whose_boxes_overlap_keep_their_colours():
    def draw(axes):
        wedges = axes.pie([62, 38], hatch=["//", "o"], startangle=45, wedgeprops={"edgecolor": "k", "width": 0.4})[0]
        axes.legend(wedges, TREES[:2], ncols=2, loc="center", bbox_to_anchor=(0.5, 0))

    assert values(draw) == {"": near(TREES[:2], [62, 38])}


@pytest.mark.parametrize("styles", [["k-", "k--", "k:"], ["ks-", "k^-", "ko-"]], ids=["dashes", "markers"])
@pytest.mark.parametrize("oblong", [1, 1.004])
def test_black_lines_of_a_radar_chart_are_named_by_their_form(styles, oblong):
    def draw(axes):
        turns = np.arange(6) / 5
        for radius in range(1, 5):
            axes.plot(*on_circle(np.linspace(0, 1, 90), radius).T, color="0.8", lw=0.6)
            axes.text(-0.1, radius, radius, ha="right", va="center", size=8)
        for end, name in zip(on_circle(turns, 4), SPOKES, strict=False):
            axes.plot([0, end[0]], [0, end[1]], color="0.8", lw=0.6)
            axes.text(*1.2 * end, name, ha="center", va="center")
        lines = [
            axes.plot(*on_circle(turns, np.r_[row, row[0]]).T, style, ms=8)[0]
            for row, style in zip(SCORES.values(), styles, strict=True)
        ]
        axes.legend([lines[i] for i in (2, 0, 1)], ["Next", "Old", "New"], loc="upper left", bbox_to_anchor=(1, 1))
        axes.set(xlim=(-5, 5), ylim=(-5, 5), aspect=oblong)
        axes.axis("off")

    assert values(draw) == {name: near(SPOKES, row) for name, row in SCORES.items()}
