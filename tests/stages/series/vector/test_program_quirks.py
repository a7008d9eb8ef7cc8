"""Paths as programs other than matplotlib write them."""

from itertools import pairwise

import numpy as np
import pytest

from pdfs import at, axes, line, only_picture, pdf, text
from plotlift.model.hints import Hints
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine, read_text
from plotlift.stages.values import rows_of

POINTS = [(1, 2), (3, 5.5), (5, 4), (7, 8), (9, 6.5)]
PLACES = [at(*point) for point in POINTS]


def read(content):
    reading = read_figure(only_picture(pdf(axes() + "0.6 w " + content)), Hints(), open_engine())
    (plot,) = reading.plots
    return [(series, rows_of(plot, series, reading.turn)) for series in plot.series]


def assert_points(rows, points=POINTS, tolerance=2e-3):
    assert np.array([(row.x, row.y) for row in rows]) == pytest.approx(np.array(points), abs=tolerance)


def each(draw):
    return "".join(draw(x, y) for x, y in PLACES)


def square(x, y, paint):
    return f"{x - 2.5} {y - 2.5} 5 5 re {paint}\n"


@pytest.mark.parametrize("way", [1, -1])
def test_a_line_in_chunks_in_either_order(way):
    ((_, rows),) = read("".join([line(*PLACES[:2]), line(*PLACES[1:4]), line(*PLACES[3:])][::way]))
    assert_points(rows)


def test_every_dash_as_its_own_path():
    shares = np.linspace(0, 1, 42)
    curve = [at(1 + 8 * share, 2 + 6 * share**2) for share in shares]
    ((series, rows),) = read("".join(line(*dash) for dash in zip(curve[::2], curve[1::2], strict=True)))
    assert series.style.dash == "dashed"
    assert_points(rows, [(1 + 8 * share, 2 + 6 * share**2) for share in shares])


def test_a_line_whose_stroke_was_turned_into_a_fill():
    steps = np.diff(PLACES, axis=0)
    normals = steps[:, ::-1] * (-1, 1) / np.hypot(*steps.T)[:, None]
    mitres = np.array([normals[0], *((a + b) / (1 + a @ b) for a, b in pairwise(normals)), normals[-1]])
    ((_, rows),) = read(line(*(PLACES + 0.6 * mitres), *(PLACES - 0.6 * mitres)[::-1], paint="f"))
    assert np.interp([3, 5, 7], [row.x for row in rows], [row.y for row in rows]) == pytest.approx(
        [5.5, 4, 8], abs=0.05
    )


@pytest.mark.parametrize(
    ("draw", "name"),
    [
        (lambda x, y: line((x - 3, y - 3), (x + 3, y + 3)) + line((x - 3, y + 3), (x + 3, y - 3)), "cross"),
        (lambda x, y: square(x, y, "f") + square(x, y, "S"), "square"),
        (lambda x, y: square(x, y, "S") + "1 J " + line((x, y), (x, y)), "hollow square"),
        (lambda x, y: f"{x - 3} {y - 3} 6 6 re " + square(x, y, "f*"), "hollow square"),
        (lambda x, y: line((x, y + 4), (x + 3.464, y - 2), (x - 3.464, y - 2), paint="s"), "hollow triangle"),
        (lambda x, y: "".join(line((x - 3, y), (x + 3, y), (x, y + up), paint="f") for up in (3, -3)), "diamond"),
    ],
)
def test_markers_of_several_parts(draw, name):
    ((series, rows),) = read(each(draw))
    assert series.style.marker == name
    assert_points(rows)


def test_markers_as_glyphs():
    ((series, rows),) = read("1 Tr " + each(lambda x, y: text(x - 0.396 * 7, y - 0.347 * 7, "l", 7, "Z")))
    assert series.style.marker == "hollow circle"
    assert_points(rows, tolerance=0.01)


def test_error_bars_as_two_stubs_that_start_at_the_marker_s_edge():
    def draw(x, y):
        return line((x, y + 2.5), (x, y + 15)) + line((x, y - 2.5), (x, y - 7.5)) + square(x, y, "f")

    ((_, rows),) = read(each(draw))
    assert [(row.y - row.y_low, row.y_high - row.y) for row in rows] == [pytest.approx((0.5, 1), abs=2e-3)] * 5


def test_a_band_in_triangles():
    triangles = "".join(
        line((a, b - 6), (a, b + 9), (c, d - 6), paint="f") + line((a, b + 9), (c, d + 9), (c, d - 6), paint="f")
        for (a, b), (c, d) in pairwise(PLACES)
    )
    ((_, rows),) = read("0.8 0.8 1 rg " + triangles + "0 0 1 RG " + line(*PLACES))
    assert [row.y_high - row.y for row in rows] == pytest.approx([0.6] * 5, abs=2e-3)


@pytest.mark.parametrize(
    "draw",
    [
        lambda x, y: (
            f"0.5 g {x - 8} 30 16 {y - 30} re f " + line((x - 8, y), (x + 8, y)) + line((x + 8, y), (x + 8, 30))
        ),
        lambda x, y: line((x - 8, 30), (x - 8, y), (x + 8, y), (x + 8, 30)),
        lambda x, y: line((x, 30), (x, y)),
        lambda x, y: (
            f"q {x - 8} 30 16 {y - 30} re W n "
            + "".join(line((x - 20, up), (x + 20, up + 40)) for up in range(-10, 180, 6))
            + "Q "
        ),
    ],
    ids=["loose outline", "open outline", "impulse", "only a clip"],
)
def test_bars_that_are_no_plain_rectangle(draw):
    ((series, rows),) = read(each(draw))
    assert series.kind == "bars"
    assert_points(rows)


def as_fill(start, end, width=0.6):
    """A stroke as its outline."""
    side = np.subtract(end, start)[::-1] * (1, -1)
    side = side / np.hypot(*side) * width / 2
    return line(start + side, end + side, end - side, start - side, paint="h f")


def test_error_bars_ticks_and_a_line_whose_strokes_became_fills():
    ticks = "".join(as_fill(at(x, 0), at(x, 0.3)) for x in range(1, 10))
    stems = each(lambda x, y: as_fill((x, y - 15), (x, y + 15)) + as_fill((x - 3, y + 15), (x + 3, y + 15)))
    pieces = "".join(as_fill(*pair) for pair in pairwise(PLACES))
    ((series, rows),) = read(ticks + stems + pieces + each(lambda x, y: square(x, y, "f")))
    assert_points(rows)
    assert [row.y_high - row.y for row in rows] == pytest.approx([1] * 5, abs=0.01)
    assert series.style.dash == "solid"


def test_dashes_that_run_backwards_between_markers_are_their_line():
    shares = [(0.8, 0.7), (0.55, 0.45), (0.3, 0.2)]
    dashes = (
        line(*(np.add(a, share * np.subtract(b, a)) for share in pair)) for a, b in pairwise(PLACES) for pair in shares
    )
    ((series, rows),) = read("".join(dashes) + each(lambda x, y: square(x, y, "f")))
    assert_points(rows)
    assert series.style.dash in ("dashed", "dotted")


def test_bars_with_loose_sides_and_error_bars_drawn_without_lifting_the_pen():
    def bar(x, y):
        face = f"0.6 g {x - 8} 30 16 {y - 30} re f\n"
        corners = [(x - 8, 30), (x - 8, y), (x + 8, y), (x + 8, 30)]
        sides = "".join(line(*pair) for pair in list(pairwise(corners))[::-1])
        return face + sides + line((x - 4, y + 15), (x + 4, y + 15), (x, y + 15), (x, y - 0.3))

    ((series, rows),) = read(each(bar) + line(at(1, 9.3), at(1, 9.6), at(5, 9.6), at(5, 9.3)))
    assert series.kind == "bars"
    assert_points(rows)
    assert [(row.y_low, round(row.y_high - row.y, 2)) for row in rows] == [(None, 1)] * 5


def test_bars_whose_corners_were_rounded_apart():
    def bar(x, y):
        (left, foot), (right, top) = at(x - 0.6, 0), at(x + 0.6, y)
        return f"0.7 0.8 0.2 rg {left} {foot} m {right + 0.1} {foot} l {right} {top} l {left} {top} l h f\n"

    ((series, rows),) = read("".join(bar(*point) for point in POINTS))
    assert series.kind == "bars"
    assert_points(rows, tolerance=0.01)


def test_a_legend_s_frame_that_became_a_fill_hides_no_sample_drawn_before_it():
    first = "1 0 0 rg 186 165 10 6 re f " + each(lambda x, y: f"{x - 16} 30 12 {y / 2} re f ") + "0 g "
    second = "0 0 1 rg 186 152 10 6 re f " + each(lambda x, y: f"{x} 30 12 {y / 3} re f ") + "0 g "
    frame = "181 147 52 29 re 181.6 147.6 50.8 27.8 re f* "
    found = read(first + text(199, 165, "Wheat") + frame + second + text(199, 152, "Barley"))
    assert [(series.name, len(rows)) for series, rows in found] == [("Wheat", 5), ("Barley", 5)]


def test_an_exponent_set_apart_from_its_ten():
    picture = only_picture(pdf(text(40, 100, "10", 10) + text(54.4, 105, "3", 7)))
    assert [word.text for word in read_text(picture, open_engine()).words] == ["10^3"]


def test_bars_whose_ends_were_cut_off_as_slivers_are_one_series():
    bars = each(lambda x, y: f"0.2 0.4 0.8 rg {x - 10} 30 20 {y - 30} re f\n")
    ((series, rows),) = read(bars + each(lambda x, y: f"0.1 g {x - 10} {y - 0.1} 20 0.2 re f\n"))
    assert series.kind == "bars"
    assert [row.y for row in rows] == pytest.approx([y for _, y in POINTS], abs=0.02)


def test_error_bars_that_stop_short_of_their_markers():
    def halves(x, y):
        ends = (y + 8, y + 15), (y - 8, y - 15)
        return "".join(line((x, near), (x, far)) + line((x - 3, far), (x + 3, far)) for near, far in ends)

    ((_, rows),) = read(each(lambda x, y: square(x, y, "f")) + each(halves))
    assert [(row.y_low, row.y_high) for row in rows] == [pytest.approx((y - 1, y + 1), abs=0.01) for _, y in POINTS]


@pytest.mark.parametrize(("sign", "half"), [("+", 2.63), ("|", 1.17)])
def test_signs_that_crowd_on_a_survival_curve_are_censor_marks_and_no_words(sign, half):
    steps = [(0, 10), (2, 10), (2, 8), (4, 8), (4, 7), (6, 7), (6, 5), (8, 5), (8, 4), (10, 4)]
    lost = [(1, 10), (2.5, 8), (2.55, 8), (2.6, 8), (2.9, 8), (5, 7), (5.1, 7), (5.3, 7), (7, 5), (9.5, 4)]
    signs = "".join(text(x - half, y - 2.3, sign) for x, y in (at(*place) for place in lost))
    content = axes() + "1 0 0 RG 1 0 0 rg " + line(*(at(*corner) for corner in steps)) + signs
    picture = only_picture(pdf(content))
    assert all(word.text.isdigit() for word in (*picture.words, *picture.unread))
    ((series, _),) = read(content.removeprefix(axes()))
    assert [note.kind for note in series.annotations] == ["censored"] * len(lost)


def test_a_table_of_plus_signs_stays_text():
    signs = "".join(text(60 + 30 * column, 170 - 12 * row, "+") for row in range(4) for column in range(row, 5))
    assert [word.text for word in only_picture(pdf(axes() + signs)).words].count("+") == 14


def test_the_overlapping_ticks_of_two_panels_are_two_words():
    words = only_picture(pdf(axes() + text(100, 100, "3000") + text(118, 100, "0"))).words
    assert "3000" in [word.text for word in words]


def test_a_bar_that_was_shortened_to_the_frame_is_doubted():
    ((series, _),) = read("0.5 g 60 30 20 40 re 120 30 20 150 re 180 30 20 90 re f")
    assert "may be cut off" in series.doubts[0].text
