from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pixel_charts import Chart, by_name
from plotlift.model.axes import Axis, Scale, Tick
from plotlift.stages.series import read_from_pixels
from plotlift.stages.series.boxes import read_boxes
from plotlift.stages.series.boxes.glyphs import BoxMaps
from plotlift.stages.series.prompted.view import View

PARTS = "whislo", "q1", "med", "q3", "whishi"
GROUPS = [(1.0, 2.5, 3.1, 5.0, 8.8), (3.0, 4.2, 6.4, 7.1, 7.9), (0.6, 1.4, 2.3, 3.3, 6.0)]
PLACES = [2, 5, 8]
CLOSE = 0.045  # of an axis from 0 to 10: a pixel and a half, as lines are snapped

LOOKS = {
    "hollow": {},
    "wide, with dashed whiskers": {"widths": 2.7, "whiskerprops": {"ls": "--"}, "medianprops": {"lw": 3, "color": "k"}},
    "dark, with a white median": {
        "patch_artist": True, "boxprops": {"facecolor": "navy"}, "medianprops": {"color": "white", "lw": 2},
    },
    "no caps, no outline": {
        "patch_artist": True, "showcaps": False, "boxprops": {"facecolor": "pink", "lw": 0},
        "whiskerprops": {"solid_capstyle": "butt"},
    },
    "hatched": {"patch_artist": True, "boxprops": {"facecolor": "w", "hatch": "///"}, "medianprops": {"color": "k"}},
}  # fmt: skip


def draw(chart, groups=GROUPS, places=PLACES, fliers=(), **options):
    stats = [dict(zip(PARTS, group, strict=True), fliers=fliers) for group in groups]
    chart.axes.bxp(stats, places, **{"widths": 1.2, "manage_ticks": False} | options)


def scene_of(chart, sideways=False, **options):
    scene = chart.scene(**options)
    pixels = sorted(chart.to_pixels(PLACES, PLACES)[:, int(sideways)])
    scale = Scale("category", (pixels[0], pixels[-1]), (0.0, 2.0))
    axis = Axis(scale, tuple(Tick(pixel, name, None) for pixel, name in zip(pixels, "abc", strict=True)))
    return replace(scene, panel=replace(scene.panel, **{"up" if sideways else "across": axis}))


def boxes_in(chart, **options):
    scene = scene_of(chart, **options)
    return read_boxes(View.of(scene), partial(BoxMaps, scene))


def numbers(chart, series):
    if series.sideways:
        pixels = np.array([(m.left, m.q1, m.x, m.q3, m.right) for m in reversed(series.marks)])
    else:
        pixels = np.array([(m.bottom, m.q1, m.y, m.q3, m.top) for m in series.marks])
    return np.sort(chart.to_data(pixels.ravel(), pixels.ravel())[int(not series.sideways)].reshape(-1, 5))


@pytest.mark.parametrize("jpeg", [False, True])
@pytest.mark.parametrize("look", LOOKS)
def test_five_numbers_of_each_box(look, jpeg):
    chart = Chart()
    draw(chart, **LOOKS[look])
    chart.axes.grid(axis="y", zorder=0)
    chart.axes.set_axisbelow(True)
    (series,) = boxes_in(chart, jpeg=jpeg)
    assert numbers(chart, series) == pytest.approx(np.array(GROUPS), abs=CLOSE)


def test_boxes_that_lie_sideways():
    chart = Chart()
    draw(chart, orientation="horizontal")
    (series,) = boxes_in(chart, sideways=True)
    assert numbers(chart, series) == pytest.approx(np.array(GROUPS), abs=CLOSE)


def test_a_median_shown_by_a_marker():
    chart = Chart()
    draw(chart, medianprops={"lw": 0})
    chart.axes.plot(PLACES, [group[2] for group in GROUPS], "s", mfc="none", mec="k", ms=5)
    (series,) = boxes_in(chart)
    assert numbers(chart, series) == pytest.approx(np.array(GROUPS), abs=CLOSE)


def test_a_box_whose_median_lies_on_its_end_is_kept_among_the_others():
    chart, groups = Chart(), [*GROUPS[:2], (0.6, 1.4, 1.4, 3.3, 6.0)]
    draw(chart, groups, medianprops={"lw": 3, "color": "k"})
    (series,) = boxes_in(chart)
    assert numbers(chart, series) == pytest.approx(np.array(groups), abs=2 * CLOSE)


def test_grouped_boxes_take_their_names_from_the_legend():
    chart, shifted = Chart(), np.add(GROUPS, 0.7)
    draw(chart, shifted, np.add(PLACES, 0.5), widths=0.8, patch_artist=True, boxprops={"fc": "gold"}, label="after")
    draw(chart, GROUPS, np.add(PLACES, -0.5), widths=0.8, patch_artist=True, boxprops={"fc": "teal"}, label="before")
    found = by_name(read_from_pixels(scene_of(chart)))
    assert numbers(chart, found["before"]) == pytest.approx(np.array(GROUPS), abs=CLOSE)
    assert numbers(chart, found["after"]) == pytest.approx(shifted, abs=CLOSE)


def test_outliers_are_a_series_of_their_own():
    chart = Chart()
    draw(chart, fliers=[9.5])
    boxes, outliers = read_from_pixels(scene_of(chart)).series
    assert numbers(chart, boxes) == pytest.approx(np.array(GROUPS), abs=CLOSE)
    assert chart.points(outliers)[1] == pytest.approx([9.5] * 3, abs=CLOSE)


def test_observations_over_boxes_are_one_series():
    chart, x = Chart(), np.repeat(PLACES, 8) + np.tile([-0.3, 0.35, -0.15, 0.2, -0.4, 0.45, -0.22, 0.12], 3)
    y = np.array([np.linspace(group[0], group[4], 8) for group in GROUPS]).ravel()
    draw(chart, showcaps=False)
    chart.axes.plot(x, y, "o", ms=4)
    boxes, observations = read_from_pixels(scene_of(chart)).series
    assert numbers(chart, boxes)[:, 1:4] == pytest.approx(np.array(GROUPS)[:, 1:4], abs=CLOSE)
    gaps = cdist(np.column_stack(chart.points(observations)), np.column_stack([x, y]))
    assert gaps.min(1).max() < 2 * CLOSE
    assert len(set(gaps.argmin(1))) == len(gaps) >= len(x) - 1  # one on a median may be taken for its marker


def test_notched_boxes():
    chart = Chart()
    stats = [dict(zip(PARTS, each, strict=True), cilo=each[2] - 0.4, cihi=each[2] + 0.4, fliers=[]) for each in GROUPS]
    chart.axes.bxp(stats, PLACES, widths=1.2, shownotches=True, manage_ticks=False)
    (series,) = boxes_in(chart)
    assert numbers(chart, series) == pytest.approx(np.array(GROUPS), abs=CLOSE)


def violins(chart):
    """Each one's place, its five numbers, and how far it reaches to a side at those."""
    for place, group in zip(PLACES, GROUPS, strict=True):
        y = np.linspace(group[0] - 0.4, group[4] + 0.4, 80)
        half = 1.1 * np.exp(-(((y - group[2]) / (group[3] - group[1])) ** 2)) + 0.03
        chart.axes.fill_betweenx(y, place - half, place + half, fc="#8fbbd9", ec="0.25")
        yield place, group, np.interp(group, y, half)


def test_a_violin_with_a_dark_bar_and_a_white_dot():
    chart = Chart()
    for place, group, _ in violins(chart):
        chart.axes.vlines([place] * 2, group[:2], group[:2:-1], "0.2", lw=[1.2, 5])
        chart.axes.plot(place, group[2], "wo", ms=3, zorder=3)
    (series,) = boxes_in(chart)
    assert numbers(chart, series) == pytest.approx(np.array(GROUPS), abs=2 * CLOSE)


def test_a_violin_with_lines_at_its_quartiles_has_no_whiskers():
    chart = Chart()
    for place, group, half in violins(chart):
        chart.axes.hlines(group[1:4], place - half[1:4], place + half[1:4], "k", linestyles=[":", "-", ":"])
    (series,) = boxes_in(chart)
    quartiles = np.array([(mark.q1, mark.y, mark.q3) for mark in series.marks]).ravel()
    assert np.sort(chart.to_data(quartiles, quartiles)[1]) == pytest.approx(
        np.sort(np.array(GROUPS)[:, 1:4], None), abs=CLOSE
    )
    assert not series.spread and {(mark.top, mark.bottom) for mark in series.marks} == {(None, None)}


NO_BOXES = {
    "bars with error bars": lambda axes: axes.bar(PLACES, [4, 7, 5], 1.5, yerr=1, capsize=25, fc="w", ec="k"),
    "stacked bars with error bars": lambda axes: [
        axes.bar(PLACES, [2, 3, 1], 1.5, ec="k"),
        axes.bar(PLACES, [3, 2, 4], 1.5, bottom=[2, 3, 1], yerr=1, ec="k"),
    ],
    "filled squares of several sizes": lambda axes: [
        axes.errorbar(place, 3 + place / 2, 2, fmt="ks", ms=6 + place) for place in PLACES
    ],
    "square markers on a level line": lambda axes: axes.errorbar(PLACES, [5] * 3, 2, fmt="s-", mfc="none", ms=12),
}


@pytest.mark.parametrize("name", NO_BOXES)
def test_no_boxes(name):
    chart = Chart()
    NO_BOXES[name](chart.axes)
    assert boxes_in(chart) == ()


def test_markers_with_capped_error_bars_are_no_strip_plot():
    chart = Chart()
    for shift, heights in (-0.4, [3, 5, 4]), (0.4, [6, 7, 2]):
        chart.axes.errorbar(np.add(PLACES, shift), heights, 1, fmt="o", capsize=8)
    assert [series.style.marker for series in read_from_pixels(scene_of(chart)).series] == ["circle"] * 2


def test_a_lone_entry_for_a_level_of_another_colour_does_not_name_the_boxes():
    chart = Chart()
    draw(chart, boxprops={"color": "blue"}, medianprops={"color": "blue"})
    chart.axes.axhline(0.3, color="red", linestyle="--", label="chance")
    assert [series.name for series in read_from_pixels(scene_of(chart)).series if series.kind == "boxes"] == [""]
