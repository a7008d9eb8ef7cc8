"""Bars drawn by matplotlib. The scene is built from the drawing, so only the bar reader is under test."""

import numpy as np
import pytest

from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.geometry import Box
from plotlift.model.hints import SeriesHint
from plotlift.model.legend import Entry, Legend
from plotlift.model.scene import Scene
from plotlift.stages.series import read_from_pixels
from plotlift.stages.series.bars import read_bars
from plots import chart, picture_of, pixel_of

TEXT_HEIGHT = 11
VALUES = {"A": [3.0, 7.2, 5.1, 1.2], "B": [4.4, 2.3, 5.1, 8.8], "C": [6.1, 4.0, 0.7, 3.3]}
PLACES = np.arange(4)
CLOSE = 0.06  # data units: about a pixel and a half


def box_of(artist):
    (left, low), (right, high) = artist.get_window_extent().get_points()
    height = round(artist.get_figure(root=True).bbox.height)
    return Box(left, height - high, right, height - low)


def axis_of(axes, i, categories):
    drawn = axes.yaxis if i else axes.xaxis
    values = drawn.get_ticklocs() if categories else drawn.get_view_interval()
    pixels, values = zip(*sorted((pixel_of(axes, value, value)[i], value) for value in values), strict=True)
    ticks = tuple(Tick(pixel, str(value), None) for pixel, value in zip(pixels, values, strict=True))
    return Axis(Scale("category" if categories else drawn.get_scale(), pixels, values), ticks if categories else ())


def read(axes, categories="x", jpeg=False, hints=(), reader=read_bars):
    picture = picture_of(axes.figure, jpeg)
    panel = Panel(box_of(axes), axis_of(axes, 0, categories == "x"), axis_of(axes, 1, categories == "y"))
    legends = ()
    if drawn := axes.get_legend():
        pairs = zip(drawn.texts, drawn.legend_handles, strict=True)
        entries = tuple(Entry(text.get_text(), box_of(text), box_of(handle)) for text, handle in pairs)
        legends = (Legend(entries, box_of(drawn), (panel.box,)),)
    return reader(Scene(picture, panel, TEXT_HEIGHT, legends, hints=hints))


def lengths(plot):
    found = {}
    for series in plot.series:
        value = (plot.panel.across if series.sideways else plot.panel.up).scale.to_value
        found[series.name] = [
            float(value(mark.x if series.sideways else mark.y) - (0 if mark.base is None else value(mark.base)))
            for mark in series.marks
        ]
    return found


def assert_reads(plot, expected):
    assert lengths(plot) == {name: pytest.approx(values, abs=CLOSE) for name, values in expected.items()}


def grouped(styles=({}, {}, {}), values=VALUES, **options):
    _, axes = chart()
    for i, ((name, own), style) in enumerate(zip(values.items(), styles, strict=True)):
        axes.bar(PLACES + 0.27 * (i - 1), own, 0.27, label=name, **style, **options)
    axes.set(xticks=PLACES, ylim=(0, 10), axisbelow=True)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return axes


@pytest.mark.parametrize("jpeg", [False, True])
@pytest.mark.parametrize(
    "styles",
    [
        [{}, {}, {}],
        [{"color": grey, "edgecolor": "black"} for grey in ("black", "0.6", "white")],
        [{"color": "white", "edgecolor": "black", "hatch": hatch} for hatch in ("////", "xxxx", "----")],
    ],
    ids=["colours", "greys", "hatched"],
)
def test_grouped_bars_over_a_grid(styles, jpeg):
    axes = grouped(styles)
    axes.grid(axis="y")
    plot = read(axes, jpeg=jpeg)
    assert_reads(plot, VALUES)
    assert not plot.doubts


def test_stacked_sideways():
    _, axes = chart()
    start = np.zeros(4)
    for name, own in VALUES.items():
        axes.barh(-PLACES, np.divide(own, 2), left=start, label=name)
        start += np.divide(own, 2)
    axes.set(yticks=-PLACES)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    assert_reads(read(axes, "y"), {name: np.divide(own, 2) for name, own in VALUES.items()})


def test_negative_bars_in_a_colour_each_are_one_series():
    _, axes = chart()
    axes.bar(PLACES, [3, -2.5, 4.2, -0.6], color=["red", "green", "blue", "orange"])
    axes.set(xticks=PLACES)
    assert_reads(read(axes), {"": [3, -2.5, 4.2, -0.6]})


def test_log_axis():
    _, axes = chart()
    axes.bar(PLACES, [20, 300, 4000, 55], log=True)
    axes.set(xticks=PLACES)
    assert lengths(read(axes))[""] == pytest.approx([20, 300, 4000, 55], rel=0.03)


@pytest.mark.parametrize("edge", ["none", "black"])
def test_histogram(edge):
    _, axes = chart()
    counts = [1, 3, 6, 9, 7, 4, 5, 2]
    axes.bar(np.arange(8), counts, 1, edgecolor=edge)
    assert_reads(read(axes, categories=""), {"": counts})


@pytest.mark.parametrize("jpeg", [False, True])
@pytest.mark.parametrize("hatch", ["", "//"])
def test_unfilled_bars_on_an_axis_of_numbers(hatch, jpeg):
    _, axes = chart()
    counts = [2, 3, 6, 9, 7, 4]
    axes.bar(np.arange(6), counts, 0.7, color="white", edgecolor="black", hatch=hatch)
    assert_reads(read(axes, categories="", jpeg=jpeg), {"": counts})


def test_curves_over_a_grid_start_no_search_for_bars(monkeypatch):
    monkeypatch.delattr("plotlift.stages.series.bars.layout.find_rectangles")
    _, axes = chart()
    axes.plot(X, np.exp(-X), X, 1 - np.exp(-X))
    axes.grid()
    assert read(axes, categories="") is None


def test_histogram_keeps_its_low_and_empty_bins():
    _, axes = chart()
    counts = [0.1, 0, 3, 6, 9, 7, 4, 0, 0.1]
    axes.bar(np.arange(9), counts, 1)
    assert_reads(read(axes, categories=""), {"": counts})


def test_a_group_of_thin_bars_is_not_one_broad_bar():
    _, axes = chart(size=(6, 3))
    values = dict(zip("ABCD", np.random.default_rng(0).uniform(2, 9, (4, 20)), strict=True))
    for i, (name, own) in enumerate(values.items()):
        axes.bar(np.arange(20) + 0.2 * (i - 1.5), own, 0.2, label=name)
    axes.set(xticks=range(20))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    assert_reads(read(axes), values)


@pytest.mark.parametrize("cap", [0, 4])
def test_error_bars_belong_to_their_bars(cap):
    axes = grouped([{"color": colour} for colour in ("gold", "skyblue", "pink")], yerr=0.45, capsize=cap)
    plot = read(axes, reader=read_from_pixels)
    assert_reads(plot, VALUES)
    for series in plot.series:
        ends = plot.panel.up.scale.to_value([(mark.bottom, mark.top) for mark in series.marks])
        assert ends == pytest.approx(np.add.outer(VALUES[series.name], (-0.45, 0.45)), abs=CLOSE)


def test_labels_dots_and_a_bracket_change_no_bar():
    _, axes = chart()
    axes.bar_label(axes.bar(PLACES, VALUES["A"], color="0.7"), padding=2)
    axes.plot(PLACES + 0.25, np.add(VALUES["A"], 0.1), "ko", markersize=4)
    axes.plot([0, 0, 2, 2], [8.7, 9, 9, 8.7], "k", linewidth=1)
    axes.set(xticks=PLACES, ylim=(0, 10))
    plot = read(axes)
    assert_reads(plot, {"": VALUES["A"]})
    assert {series.spread for series in read(axes, reader=read_from_pixels).series} == {""}
    (bracket,) = plot.annotations
    assert (*bracket.start, *bracket.end) == pytest.approx((*pixel_of(axes, 0, 9), *pixel_of(axes, 2, 9)), abs=2)


def test_empty_place_in_a_group_is_an_inferred_zero():
    values = VALUES | {"B": [4.4, 0, 5.1, 8.8]}
    plot = read(grouped(values=values))
    assert_reads(plot, values)
    assert [mark.evidence for mark in plot.series[1].marks] == ["seen", "hidden", "seen", "seen"]


def test_doubts_an_entry_without_bars():
    plot = read(grouped(values=VALUES | {"C": [0, 0, 0, 0]}))
    assert [doubt.text for doubt in plot.doubts] == ['no bars were found for the legend entry "C"']


def test_hints_name_bars_by_colour_and_by_place():
    axes = grouped()
    axes.get_legend().remove()
    axes.figure.canvas.draw()
    hints = SeriesHint("first", colour=(31, 119, 180)), SeriesHint("last", through=(pixel_of(axes, 0.27, 3),))
    assert_reads(read(axes, hints=hints), {"first": VALUES["A"], "": VALUES["B"], "last": VALUES["C"]})


X = np.linspace(0, 10, 40)
NO_BARS = {
    "crowded markers around zero": lambda axes: axes.plot(
        np.random.default_rng(0).normal(size=(100, 4)), "o-", mec="k"
    ),
    "band": lambda axes: axes.fill_between(X, 0, 2 + np.sin(X)),
    "steps": lambda axes: axes.step(np.arange(8), [0, 3, 5, 2, 6, 4, 1, 0]),
    "regions": lambda axes: [axes.plot(X, X), axes.axvspan(1, 3, alpha=0.3), axes.axvspan(6, 8, alpha=0.3)],
    "error bars across zero": lambda axes: axes.errorbar(X[::3], np.sin(X[::3]), 1.5, fmt="s", capsize=4, lw=2),
    "level line on a dark grid": lambda axes: [axes.plot(X, X), axes.axhline(5, color="k"), axes.grid(color="k")],
}


@pytest.mark.parametrize("name", NO_BARS)
def test_no_bars(name):
    _, axes = chart()
    NO_BARS[name](axes)
    assert read(axes, categories="") is None


@pytest.mark.parametrize(
    ("hatch", "width", "face", "sideways"), [("\\\\", 1, "white", False), ("*", 0.6, "0.85", True)]
)
def test_patterned_bars_are_read_right_or_doubted(hatch, width, face, sideways):
    heights = [7.4, 5.1, 7.8, 1.3, 9.1, 5.2]
    _, axes = chart(size=(6, 4))
    (axes.barh if sideways else axes.bar)(list("ABCDEF"), heights, width, color=face, edgecolor="C1", hatch=hatch)
    plot = read(axes, "y" if sideways else "x")
    is_right = len(plot.series) == 1 and sorted(lengths(plot)[""]) == pytest.approx(sorted(heights), abs=0.1)
    assert is_right or plot.doubts
