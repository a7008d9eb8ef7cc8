"""From maps of centre lines, drawn here as the network would draw them, to polylines."""

import cv2
import numpy as np
import pytest
from scipy.spatial import KDTree

from plotlift.stages.series.prompted.lines import evenly, trace_lines
from plotlift.stages.series.prompted.view import peaks


def odds_of(*lines):
    rows, columns = np.mgrid[:200, :300] + 0.5
    distance = KDTree(np.vstack([evenly(np.array(line, float), 0.1) for line in lines])).query(
        np.dstack([columns, rows]), distance_upper_bound=4
    )[0]
    return np.exp(-(distance**2) / 1.6).astype(np.float32)


def farthest(one, other):
    """Between two lines, either way."""
    a, b = (evenly(np.array(line, float), 0.1) for line in (one, other))
    return max(KDTree(a).query(b)[0].max(), KDTree(b).query(a)[0].max())


def test_a_curve_is_traced_to_a_fraction_of_a_pixel():
    x = np.linspace(10, 290, 200)
    (line,) = trace_lines(odds_of(np.c_[x, 100.3 + 60 * np.sin(x / 40)]))
    assert np.abs(line[:, 1] - 100.3 - 60 * np.sin(line[:, 0] / 40))[3:-3].max() < 0.25


@pytest.mark.parametrize(
    "drawn",
    [
        [(10, 150), (140, 150), (143, 20), (146, 150), (290, 150)],
        [(10, 20), (100, 20), (100, 90), (250, 90), (250, 180)],
    ],
    ids=["a narrow peak", "steps that end on a drop"],
)
def test_sharp_turns_keep_their_tips(drawn):
    (line,) = trace_lines(odds_of(drawn))
    assert farthest(line, drawn) < 2.5


def test_a_faded_stretch_is_bridged_and_a_speck_is_no_line():
    odds = odds_of([(10, 50), (290, 120)], [(100, 180), (104, 180)])
    odds[:150, 120:160] = 0
    (line,) = trace_lines(odds)
    assert farthest(line, [(10, 50), (290, 120)]) < 2.5


def test_lines_of_one_look_keep_their_headings_where_they_cross():
    drawn = [(10, 30), (290, 170)], [(10, 160), (290, 50)]
    lines = sorted(trace_lines(odds_of(*drawn)), key=lambda line: line[0, 1])
    assert [farthest(*pair) < 2.5 for pair in zip(lines, drawn, strict=True)] == [True, True]


def test_a_loop_is_one_line_in_order():
    turn = np.linspace(0, 2 * np.pi, 200)
    drawn = np.c_[150 + 120 * np.cos(turn), 100 + 70 * np.sin(turn)]
    (line,) = trace_lines(odds_of(drawn))
    assert KDTree(line).query(drawn)[0].max() < 8
    assert np.hypot(*np.diff(line, axis=0).T).sum() == pytest.approx(607, rel=0.04)


def test_an_empty_map_has_no_line():
    assert trace_lines(np.zeros((40, 40), np.float32)) == []


def test_a_peak_is_placed_between_pixels():
    odds = np.zeros((40, 40), np.float32)
    odds[10, 20:22] = 0.75, 0.25
    (point,), _ = peaks(cv2.GaussianBlur(odds, (0, 0), 1.2) * 8, 0.1)
    assert point == pytest.approx((20.75, 10.5), abs=0.05)


def test_a_curve_that_starts_near_the_frame_is_not_joined_to_it_as_a_loop():
    curve, frame = [(20, 172), (24, 150), (150, 20), (280, 150)], [(20, 178), (21, 190), (290, 191)]
    lines = trace_lines(odds_of(curve, frame))
    assert sorted(line[:, 1].max() > 185 for line in lines) == [False, True]
