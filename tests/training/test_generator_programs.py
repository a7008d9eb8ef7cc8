"""Each program puts its ink where the truth says."""

from dataclasses import replace

import numpy as np
import pytest

from training.generator import marks
from training.generator.programs import PROGRAMS
from training.generator.spec import BLACK, Axis, Chart, Legend, Look, Panel, Series, Style
from training.generator.truth import truth

EXACT = 0.2  # pixels
SCALE = 1.73
BLUE = "#0000c0"
NUMBERS = Axis(range=(0, 20), ticks=((0, "0"), (0.5, "10"), (1, "20")))
GROUPS = Axis("category", (-0.5, 1.5), ((0.25, "WT"), (0.75, "KO")))


def _charts(look):
    x = np.linspace(0.1, 0.9, 7) + 0.003
    y, level = 0.8 + 0.03 * np.sin(40 * x), np.full(7, 0.403)
    dots = Series("Day 1", "points", x, y, [marks.markers(x, y, Style(fill=BLACK))])
    line = Series("CO_{2}", "line", x, level, [marks.line(x, level, Style(BLUE, 2))])
    across, up = replace(NUMBERS, label="Time (s)"), replace(NUMBERS, label="Area (m^{2})")
    tops = np.array([0.377, 0.713])
    bars = marks.rectangles(GROUPS.places - 0.125, 0, GROUPS.places + 0.125, tops, Style(width=0, fill=BLACK), "bars")
    return [
        Chart(look, [Panel(across, up, [dots, line], (301, 203), title="Day 10", legend=Legend("right"))]),
        Chart(
            look, [Panel(GROUPS, NUMBERS, [Series(None, "bars", GROUPS.places, tops, [bars])], (211, 163), {"bars"})]
        ),
    ]


@pytest.fixture(scope="module", params=PROGRAMS)
def drawn(request):
    """For each of the two charts, its ink and its truth."""
    program = PROGRAMS[request.param]
    if not program.is_installed():
        pytest.skip(f"{request.param} is not installed")
    charts = _charts(Look("test", **program.limits))
    drawings = program.draw(charts, [SCALE] * 2, False)
    return [
        (1 - drawing.pixels[..., 1] / 255, truth([chart], drawing, drawing.pixels.shape[1::-1]))
        for chart, drawing in zip(charts, drawings, strict=True)
    ]


def _centre(ink, x, y, reach):
    left, top = int(x) - reach, int(y) - reach
    window, steps = ink[top : top + 2 * reach + 1, left : left + 2 * reach + 1], np.arange(2 * reach + 1) + 0.5
    return np.array([left + window.sum(0) @ steps / window.sum(), top + window.sum(1) @ steps / window.sum()])


def _ink_box(ink, box, slack):
    left, top, right, bottom = np.round(np.add(box, (-slack, -slack, slack, slack))).astype(int)
    rows, columns = np.nonzero(ink[top:bottom, left:right] > 0.25)
    return [left + columns.min(), top + rows.min(), left + columns.max() + 1, top + rows.max() + 1]


def test_markers_lie_where_the_truth_says(drawn):
    ink, found = drawn[0]
    dots = found["panels"][0]["series"][0]["drawn"]
    assert len(dots["markers"]) == 7
    for x, y in dots["markers"]:
        assert _centre(ink, x, y, 12) == pytest.approx([x, y], abs=EXACT)
        left, _, right, _ = _ink_box(ink, (x, y, x, y), 12)
        assert right - left == pytest.approx(dots["marker_size"] + SCALE, abs=2.5)  # with its outline


def test_a_line_lies_where_the_truth_says_and_is_as_wide(drawn):
    ink, found = drawn[0]
    line = found["panels"][0]["series"][1]["drawn"]
    x, y = line["line"][0][3]
    assert _centre(ink, x, y, 8)[1] == pytest.approx(y, abs=EXACT)
    assert ink[int(y) - 8 : int(y) + 8, int(x)].sum() == pytest.approx(line["width"], abs=0.4)


def test_bars_end_where_the_truth_says(drawn):
    ink, found = drawn[1]
    for left, top, right, _ in found["panels"][0]["series"][0]["drawn"]["bars"]:
        row, column = int(top) + 10, int((left + right) / 2)
        assert row - ink[row - 20 : row, column].sum() == pytest.approx(top, abs=EXACT)
        assert column - ink[row, int(left) - 10 : column].sum() == pytest.approx(left, abs=EXACT)
        assert column + ink[row, column : int(right) + 10].sum() == pytest.approx(right, abs=EXACT)


def test_words_have_their_roles_owners_and_boxes(drawn):
    ink, found = drawn[0]
    left, top, right, bottom = found["panels"][0]["area"]
    named = {word["text"]: word for word in found["words"] if word["role"] != "tick"}
    assert {text: (word["role"], word["angle"], word["owner"].get("axis"), word["owner"].get("series"))
            for text, word in named.items()} == {
        "Day 10": ("title", 0, None, None), "Time (s)": ("axis_label", 0, "x", None),
        "Area (m^2)": ("axis_label", 90, "y", None), "Day 1": ("legend_entry", 0, None, 0),
        "CO_2": ("legend_entry", 0, None, 1),
    }  # fmt: skip
    ticks = [word for word in found["words"] if word["role"] == "tick"]
    assert len(ticks) == 6
    for word in ticks:
        (x, y), share = np.reshape(word["box"], (2, 2)).mean(axis=0), int(word["text"]) / 20
        off = x - left - share * (right - left) if word["owner"]["axis"] == "x" else bottom - y - share * (bottom - top)
        assert abs(off) < 4
        assert word["box"][3] - word["box"][1] == pytest.approx(found["text_height"], abs=1.5)
    for word in named.values():
        assert _ink_box(ink, word["box"], 3) == pytest.approx(word["box"], abs=3)


def test_legend_samples_are_boxed(drawn):
    ink, found = drawn[0]
    for series in found["panels"][0]["series"]:
        assert _ink_box(ink, series["drawn"]["sample"], 3) == pytest.approx(series["drawn"]["sample"], abs=2.5)


def test_a_word_is_not_spelled_from_two_lines():
    program = PROGRAMS["gnuplot"]
    if not program.is_installed():
        pytest.skip("gnuplot is not installed")
    chart = _charts(Look("test", **program.limits))[0]
    for series, name in zip(chart.panels[0].series, ("I", "II"), strict=True):
        series.name = name
    (drawing,) = program.draw([chart], [SCALE], False)
    entries = [word.box for word in drawing.words if word.role == "legend_entry"]
    assert [bottom - top for _, top, _, bottom in entries] == pytest.approx([drawing.text_height] * 2, abs=1.5)
