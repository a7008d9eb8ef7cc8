"""What is drawn in a plot and is no series, and what is drawn as several series and is one."""

import numpy as np
import pytest

from pdfs import at, axes, line, only_picture, pdf, text
from plotlift.model.hints import Hints
from plotlift.stages.axes import find_panels
from plotlift.stages.legend import read_keys
from plotlift.stages.series import read_plots
from plotlift.stages.text import open_engine, read_text

POINTS = [(1, 2), (3, 5.5), (5, 4), (7, 7), (9, 6.5)]
NAMES = "Adams", "Baker", "Clark", "Total"
TURN = np.linspace(0, 2 * np.pi, 25)


def read(content, frame=None):
    picture, engine = only_picture(pdf((frame or axes()) + "0.6 w " + content)), open_engine()
    words = read_text(picture, engine)
    panels = find_panels(picture, words, Hints(), engine)
    (plot,) = read_plots(picture, words, panels, read_keys(picture, words, panels, engine), Hints())
    return plot.series


def counts(content):
    return [(series.kind, len(series.marks)) for series in read(content)]


def disc(x, y, radius=2.5):
    return line(*(at(x, y) + radius * np.column_stack([np.cos(TURN), np.sin(TURN)])), paint="f")


def through(*points, paint="S"):
    return line(*(at(*point) for point in points), paint=paint)


def bar(x, y, width=16):
    return f"{at(x, 0)[0] - width / 2} 30 {width} {15 * y} re f\n"


DISCS = "0 0 1 rg " + "".join(disc(*point) for point in POINTS) + "0 g "
BARS = "0.5 g " + "".join(bar(*point) for point in POINTS) + "0 g "
SURPLUS = {
    "a frame with its corners twice": through((0, 0), (0, 0), (10, 0), (10, 10), (10, 10), (0, 10), (0, 0)),
    "an ellipse": through(*zip(5 + 4.6 * np.cos(TURN), 5 + 4 * np.sin(TURN), strict=True)),
    "a squiggle": "1 0 0 RG " + through((7, 1), (7.3, 1.8), (7.7, 1.1), (8.1, 1.9), (8.4, 1.2)),
    "a sign between words": text(70, 160, "p = 4") + line((93, 161), (98, 166)) + line((93, 166), (98, 161)),
    "a second layer of markers": "0.8 g " + "".join(f"{x - 4} {y - 4} 8 8 re f " for x, y in (at(*p) for p in POINTS)),
}


@pytest.mark.parametrize("name", SURPLUS)
def test_beside_markers_it_is_no_series(name):
    assert counts("q " + SURPLUS[name] + "Q " + DISCS) == [("points", 5)]


def test_links_between_the_markers_of_two_series_are_no_series():
    links = "".join(through((x, y), (x + 0.5, y + 2.5)) + disc(x + 0.5, y + 2.5) for x, y in POINTS)
    assert counts("1 0 0 rg " + links + DISCS) == [("points", 5)] * 2


def test_a_bracket_with_cut_corners_over_bars():
    assert counts(BARS + through((1, 8), (1, 8.9), (1.1, 9), (6.9, 9), (7, 8.9), (7, 8))) == [("bars", 5)]


def test_a_chequered_bar_is_one_bar():
    squares = "".join(f"{130 + 4 * i} {30 + 7 * k} 2 5 re f " for i in range(5) for k in range(8))
    (series,) = read(f"60 30 20 40 re 130 30 20 60 re 190 30 20 90 re S {squares}")
    assert len(series.marks) == 3


def test_bars_that_each_have_a_colour_are_one_series():
    assert counts("".join(f"{x / 10} 0.2 0.5 rg " + bar(x, y) for x, y in POINTS)) == [("bars", 5)]


def test_lines_from_before_to_after_are_one_series_with_a_segment_a_pair():
    pairs = [((2, y), (8, 9 - y / 2)) for y in (1, 2, 3, 4, 5)]
    (series,) = read("".join(through(*pair) + disc(*pair[0]) + disc(*pair[1]) for pair in pairs))
    assert [mark.segment for mark in series.marks] == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]


def test_dots_that_are_even_along_a_curve_are_a_line_and_those_even_in_x_are_markers():
    xs = np.linspace(1, 9, 2000)
    curve = np.column_stack([xs, 1 + (xs - 1) ** 2 / 8])
    reach = np.append(0, np.cumsum(np.hypot(*(np.diff(curve, axis=0) * (20, 15)).T)))
    (series,) = read("".join(disc(*curve[i], 1) for i in np.searchsorted(reach, np.arange(0, reach[-1], 5))))
    assert (series.kind, series.style.dash) == ("line", "dotted")
    assert counts("".join(disc(*point, 1) for point in curve[::50])) == [("points", 40)]


def test_bar_outlines_that_became_fills_add_no_bars():
    def outline(x, y):
        left, top = at(x, y)[0] - 8, at(x, y)[1]
        outer = np.array([(left - 0.3, 29.7), (left + 16.3, 29.7), (left + 16.3, top + 0.3), (left - 0.3, top + 0.3)])
        inner = outer + [(0.6, 0.6), (-0.6, 0.6), (-0.6, -0.6), (0.6, -0.6)]
        return line(*outer, outer[0], inner[0], *inner[::-1], paint="h f")

    assert counts(BARS + "".join(outline(*point) for point in POINTS)) == [("bars", 5)]


def test_a_marker_with_another_outline_stays_in_its_series():
    assert counts(DISCS + "0 0 1 rg " + disc(2, 8, 3).replace(" f\n", " B\n")) == [("points", 6)]


def test_the_stretches_of_a_line_are_joined_in_any_order():
    (series,) = read(through((6, 5), (7, 8), (9, 7)) + through((1, 2), (3, 6), (5, 4)))
    assert [mark.segment for mark in series.marks] == [1, 1, 1, 2, 2, 2]


def test_an_error_bar_beyond_a_bar_s_outline_is_the_bar_s_and_not_its_points():
    def whisker(x, y):
        return line((x - 4, y + 15), (x + 4, y + 15), (x, y + 15), (x, y + 0.3))

    bars, points = read(BARS + "".join(whisker(*at(x, y)) + disc(x, y + 0.4, 2) for x, y in POINTS))
    assert all(mark.top is not None for mark in bars.marks)
    assert not points.spread


def test_a_plot_that_was_cut_into_fragments_is_read_from_its_pixels():
    def fragments(x, y):
        rim = at(x, y) + 3 * np.column_stack([np.cos(TURN), np.sin(TURN)])
        cut = 5 + x
        return f"0 0 1 rg {line(*rim[: cut + 1], paint='f')} 0 0 0.95 rg {line(*rim[cut:], paint='f')}"

    assert counts("".join(fragments(*point) for point in POINTS)) == [("points", 5)]


def test_a_dashed_line_whose_round_dashes_became_one_fill():
    def dash(start):
        cap = 0.6 * np.column_stack([-np.sin(TURN[:13:2]), np.cos(TURN[:13:2])])
        outline = np.vstack([cap + (start, 0), -cap + (start + 6, 0)]) @ [[0.96, 0.28], [-0.28, 0.96]]
        return line(*(outline + at(1, 2)), paint="h")

    (series,) = read("".join(dash(start) for start in range(0, 160, 10)) + "f")
    assert (series.kind, series.style.dash) == ("line", "dashed")


def test_a_forest_plot_s_diamond_may_be_four_strokes():
    rows = [(3, 8), (5, 6), (4, 4)]
    studies = "".join(through((x - 1, y), (x + 2, y)) + disc(x, y) for x, y in rows)
    tips = [(3, 2), (4, 2.4), (5, 2), (4, 1.6)]
    sides = "".join(through(tips[i - 1], tips[i]) for i in (0, 2, 1, 3))
    ticks = "".join(through((x, 0), (x, -0.3)) + text(at(x, 0)[0] - 2.5, 16, x) for x in range(0, 10, 2))
    names = "".join(text(2, at(0, y)[1] - 3, name) for y, name in zip((8, 6, 4, 2), NAMES, strict=True))
    (series,) = read(studies + sides, frame=through((0, 0), (10, 0)) + through((0, 0), (0, 10)) + ticks + names)
    assert [mark.role for mark in series.marks] == ["", "", "", "summary"]


def test_a_marker_with_a_ring_of_its_own_colour_is_of_one_style_with_those_without():
    ringed = "".join(disc(x + 1, y + 2).replace(" f\n", " B\n") for x, y in POINTS[:4])
    assert counts(DISCS + "0 0 1 rg 0 0 1 RG " + ringed) == [("points", 9)]


def test_bar_outlines_that_were_rounded_otherwise_than_their_fills_add_no_bars():
    outlines = "".join(bar(x, y + 0.05).replace(" f\n", " S\n") for x, y in POINTS)
    assert counts(BARS + outlines) == [("bars", 5)]


def test_one_outline_around_the_layers_of_a_stack_is_no_series():
    upper = [(x, y + 2) for x, y in POINTS]
    lower_layer = "1 0 0 rg " + through((1, 0), *POINTS, (9, 0), paint="f")
    upper_layer = "0 0 1 rg " + through(*upper, *POINTS[::-1], paint="f")
    assert counts(lower_layer + upper_layer + through((1, 0), *upper, (9, 0))) == [("area", 5)] * 2


@pytest.mark.parametrize(("step", "count"), [(0.05, 1), (0.2, 6)])
def test_markers_in_close_shades_of_a_ramp_are_one_series(step, count):
    discs = (
        f"{i % 6 * step:.2f} 0.3 {1 - i % 6 * step:.2f} rg " + disc(1 + 0.4 * i, 2 + (3 * i) % 7) for i in range(18)
    )
    assert counts("".join(discs)) == [("points", 18 // count)] * count


def test_an_outline_set_just_outside_a_band_in_its_colour_is_no_line():
    upper, lower = ([(x, y + shift) for x, y in POINTS] for shift in (1.5, -1.5))
    rims = through(*((x, y + 0.05) for x, y in upper)) + through(*((x, y - 0.05) for x, y in lower))
    band = "0.7 0.7 1 rg 0.7 0.7 1 RG " + through(*upper, *lower[::-1], paint="f") + "1.5 w " + rims
    (series,) = read(band + "0 0 1 RG " + through(*POINTS))
    assert series.spread == "band"
