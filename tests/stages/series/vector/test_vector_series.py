"""Figures that matplotlib draws, read through every stage."""

import numpy as np
import pytest

from pdfs import only_picture, saved
from plotlift.model.hints import Hints, SeriesHint
from plotlift.model.status import reasons
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from plotlift.stages.values import rows_of

X, Y = np.arange(1.0, 6), np.array([2.0, 3.5, 3.1, 5.2, 4.4])


class Read:
    def __init__(self, draw, *hints):
        self.reading = read_figure(only_picture(saved(draw)), Hints(series=hints), open_engine())
        (self.plot,) = self.reading.plots
        self.series = self.plot.series
        self.names = [series.name for series in self.series]

    def column(self, index, name):
        return [getattr(row, name) for row in rows_of(self.plot, self.series[index], self.reading.turn)]


def near(values):
    return pytest.approx(list(values), abs=2e-3)


def test_markers_of_every_make_are_named_and_centred():
    markers = "os^vD*+xPXph1<"

    def draw(axes):
        for i, marker in enumerate(markers):
            axes.plot(X, Y / 5 + i, marker, color="k", label=f"run {i}")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8, labelspacing=0.4)

    read = Read(draw)
    assert read.names == [f"run {i}" for i in range(len(markers))]
    for i in range(len(markers)):
        assert read.column(i, "y") == near(Y / 5 + i), markers[i]


def test_a_covered_marker_is_exact_and_hidden():
    read = Read(lambda axes: (axes.plot(X, Y, "o-"), axes.plot(X, [1, 1.5, 3.1, 2, 1], "o-")))
    assert read.column(0, "y") == near(Y)
    assert read.column(0, "evidence") == ["seen", "seen", "hidden", "seen", "seen"]


def test_a_line_is_cut_at_the_frame_and_keeps_its_gaps():
    read = Read(lambda axes: (axes.plot(range(8), [1, 2, np.nan, 2, 3, 7, 3, 1]), axes.set_ylim(0, 5)))
    assert read.column(0, "x") == near([0, 1, 3, 4, 4.5, 5.5, 6, 7])
    assert read.column(0, "segment") == [1, 1, 2, 2, 2, 3, 3, 3]


@pytest.mark.parametrize("caps", [0, 3])
def test_overlapping_error_bars_go_to_their_own_series(caps):
    def draw(axes):
        axes.errorbar(X, Y, [Y / 10, Y / 5], 0.2, fmt="o-", capsize=caps)
        axes.errorbar(X, Y + 0.2, 0.6, fmt="s", capsize=caps)

    read = Read(draw)
    assert read.column(0, "y_low") + read.column(0, "y_high") == near([*(0.9 * Y), *(1.2 * Y)])
    assert read.column(0, "x_high") == near(X + 0.2)
    assert read.column(1, "y_low") == near(Y - 0.4)
    assert not read.plot.annotations


def test_bands_are_spread_but_their_edges_and_an_area_under_a_curve_are_not():
    def draw(axes):
        axes.plot(X, Y, "C0")
        axes.fill_between(X, Y - 0.3, Y + 0.5, color="C0", alpha=0.2)
        axes.plot(X, Y - 0.3, "C0:", X, Y + 0.5, "C0:")
        axes.plot(X, Y / 4, "C1")
        axes.fill_between(X, Y / 4, color="C1", alpha=0.2)

    read = Read(draw)
    assert [series.spread for series in read.series] == ["band", ""]
    assert read.column(0, "y_high") == near(Y + 0.5)


def test_a_series_that_is_drawn_twice_is_one():
    read = Read(lambda axes: (axes.plot(X, Y, "C0^-"), axes.errorbar(X, Y, 0.3, fmt="C0o"), axes.plot(5, 4.4, "r*")))
    assert [series.spread for series in read.series] == ["bars"]


def test_grouped_bars_that_differ_only_in_hatch():
    def draw(axes):
        for i, hatch in enumerate(["//", "..", None]):
            axes.bar(np.arange(3) + (i - 1) * 0.25, Y[i : i + 3] - 3, 0.25, color="C0", hatch=hatch, label=f"set {i}")
        axes.set(xticks=range(3), xticklabels=["red", "green", "blue"], ylim=(-2, 4))
        axes.legend(loc="upper left")

    read = Read(draw)
    assert read.names == ["set 0", "set 1", "set 2"]
    assert read.column(0, "x_text") == ["red", "green", "blue"]
    assert [read.column(i, "y") for i in range(3)] == [near(Y[i : i + 3] - 3) for i in range(3)]


@pytest.mark.parametrize("sideways", [False, True])
def test_stacked_bars_give_each_layer_its_own_length(sideways):
    def draw(axes):
        bar, names = axes.barh if sideways else axes.bar, ["north", "east", "south", "west", "home"]
        bar(names, Y, 0.5)
        bar(names, X / 4, 0.5, Y)

    read = Read(draw)
    lengths = [dict(zip(read.column(i, "x_text"), read.column(i, "y"), strict=True)) for i in range(2)]
    assert [lengths[0]["west"], lengths[1]["west"], lengths[1]["north"]] == near([5.2, 1, 0.25])


def test_two_legends_name_a_series_together():
    def draw(axes):
        for i, colour in enumerate(["C0", "C3"]):
            axes.plot(X, Y + 2 * i, colour + "-", X, Y + 2 * i + 0.6, colour + "--")
        colours = [axes.plot([], [], colour)[0] for colour in ("C0", "C3")]
        axes.add_artist(axes.legend(colours, ["small", "large"], loc="upper left"))
        axes.legend([axes.plot([], [], dash)[0] for dash in ("k-", "k--")], ["train", "test"], loc="lower right")

    assert Read(draw).names == ["small, train", "small, test", "large, train", "large, test"]


def test_rules_arrows_and_regions_are_annotations_unless_the_legend_names_them():
    def draw(axes):
        axes.plot(X, Y, label="model")
        axes.axhline(2.6, color="r", linestyle="--", label="chance")
        axes.axvline(2.5, color="g")
        axes.axvspan(4.2, 4.6, alpha=0.2, color="y")
        axes.annotate("peak", (4, 5.15), (3, 4.7), arrowprops={"arrowstyle": "->"}, bbox={"fc": "w"})
        axes.grid()
        axes.legend(loc="upper left")

    read = Read(draw)
    assert read.names == ["model", "chance"]
    assert sorted(annotation.kind for annotation in read.plot.annotations) == ["arrow", "line", "region"]


def test_a_hint_names_a_series_and_makes_one_of_a_rule():
    hints = SeriesHint("measured", (30, 120, 180)), SeriesHint("limit", (255, 0, 0))
    assert Read(lambda axes: (axes.plot(X, Y), axes.axhline(4, color="r")), *hints).names == ["measured", "limit"]


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        (lambda axes: axes.plot([], [], label="absent"), 'legend entry "absent"'),
        (lambda axes: axes.plot(X, Y[::-1]), "matches no legend entry"),
        (lambda axes: axes.bar(X, 0.6, 0.3, Y - 1.5), "filled shapes"),
        (lambda axes: axes.scatter(X, Y[::-1], rasterized=True), "embedded picture"),
    ],
)
def test_what_is_unexplained_goes_to_review(more, reason):
    read = Read(lambda axes: (axes.plot(X, Y, label="model"), more(axes), axes.legend(loc="upper left")))
    assert read.reading.status == "review"
    assert reason in "; ".join(reasons(read.reading))


def test_drawing_order_tells_which_y_axis_a_series_has():
    def draw(axes):
        axes.plot(X, Y, "C0", X, Y + 1, "C1", X, Y + 2, "C2")
        axes.twinx().plot(X, 100 * X, "C3")

    reading = read_figure(only_picture(saved(draw)), Hints(), open_engine())
    assert [len(plot.series) for plot in reading.plots] == [3, 1]
    assert reading.status == "ok"


def test_a_legend_over_dense_data_is_read_from_its_own_paths():
    def draw(axes):
        cloud = np.random.default_rng(0).random((2, 2, 400))
        axes.plot(*cloud[0], "C0.", label="first")
        axes.plot(*cloud[1], "C1s", markersize=3, label="second")
        axes.legend(loc="center", framealpha=0.3, numpoints=2)

    read = Read(draw)
    assert [(series.name, len(series.marks)) for series in read.series] == [("first", 400), ("second", 400)]


def test_a_legend_just_outside_adds_no_point():
    read = Read(lambda axes: (axes.plot(X, Y, "o-", label="one"), axes.legend(loc="upper left", bbox_to_anchor=(1, 1))))
    assert read.column(0, "y") == near(Y)


def test_values_after_bars_are_no_legend_and_a_bar_past_the_frame_keeps_its_length():
    def draw(axes):
        axes.bar_label(axes.barh(["north", "east", "south", "west", "home"], [50, 61, 72, 300, 900]), padding=4)
        axes.set_xlim(0, 600)

    read = Read(draw)
    assert read.names == [""]
    assert sorted(read.column(0, "y")) == pytest.approx([50, 61, 72, 300, 900], abs=0.1)


def test_a_rule_between_two_series_is_no_error_bar():
    read = Read(lambda axes: axes.plot(X, Y, "o-", X, Y + 0.9, "o-", [2, 5], [4.4, 4.4], "m"))
    assert [series.spread for series in read.series] == ["", ""]
    assert [annotation.kind for annotation in read.plot.annotations] == ["line"]


def test_a_closed_loop_is_a_series():
    turn = np.linspace(0, 2 * np.pi, 30)
    read = Read(lambda axes: axes.plot(np.cos(turn), np.sin(turn) + np.cos(turn)))
    assert read.column(0, "x") == near(np.cos(turn))
