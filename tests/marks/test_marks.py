"""Each kind, from its pixels to its rows, its doubts, its pictures and its exports."""

from dataclasses import replace
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest

from plotlift.marks import KINDS, doubt_marks, kind_of
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.geometry import Box
from plotlift.model.series import Annotation, Mark, Plot, SeriesKind, Style
from plotlift.output.export import export
from plotlift.output.overlay import draw_overlay
from plotlift.output.record import load_record
from plotlift.output.report.redraw import redraw
from readings import category_axis, numeric_axis, plot_of, record_of, series_at, table_of, write_results

RED = Style((200, 0, 0), size=40)
GROUPS = category_axis(["a", "b"])
DISC = Panel(Box(100, 100, 300, 300), Axis(), Axis(), centre=(200, 200))
SPOKES = Axis(Scale("category", (0, 90), (0, 1)), tuple(Tick(90.0 * i, name, None) for i, name in enumerate("NESW")))


def one(kind, *marks, across=None, up=None, **fields):
    axes = {name: axis for name, axis in (("across", across), ("up", up)) if axis}
    return plot_of(series_at(*marks, kind=kind, style=RED, **fields), **axes)


def heat_map(*marks):
    plot = one("cells", *marks, across=category_axis(["1", "2"]), up=GROUPS, name="a")
    return replace(plot, panel=replace(plot.panel, colour_bar=numeric_axis((1.0, -1.0), (50.0, 250.0), label="r")))


def pie(*marks):
    return Plot(DISC, (series_at(*marks, kind="slices", style=RED),))


def radar(*corners):
    panel = replace(DISC, across=SPOKES, up=numeric_axis((0.0, 10.0), (0.0, 100.0)))
    return Plot(panel, (series_at(*corners, kind="line", style=RED),))


def survival(*corners, counts=("1,200 (0)", "80 (9)")):
    notes = [Annotation("at-risk", text, (104 + 100 * i, 380)) for i, text in enumerate(counts)]
    return one("line", *corners, survival=True, annotations=(Annotation("censored", "", (150, 50)), *notes))


BOX = Mark(100, 200, q1=250, q3=180, top=100, bottom=300)
STEPS = (100, 50), (200, 50), (200, 150), (300, 150)
QUARTER, REST = Mark(270.7, 129.3, sweep=90, category="tea"), Mark(129.3, 270.7, sweep=270, category="milk")
FOREST = Mark(250, 100, left=200, right=301, printed=1.504, printed_ends=(1.004, 2.004))
CASES = {
    "boxes": (
        one("boxes", BOX, across=GROUPS, spread="bars"),
        "x_text y_low y_q1 y y_q3 y_high",
        [("a", 5, 10, 15, 17, 25)],
    ),
    "sideways boxes": (
        one("boxes", Mark(200, 200, q1=300, q3=150, left=100, right=400), up=GROUPS, sideways=True, spread="bars"),
        "x_text y_low y_q1 y y_q3 y_high",
        [("b", 0, 0.5, 1, 2, 3)],
    ),
    "histogram": (
        one("bars", Mark(104, 250, width=50), Mark(204, 150, width=150)),
        "x width y",
        [(0.04, 0.5, 10), (1.04, 1.5, 20)],
    ),
    "area": (one("area", Mark(100, 200, base=250), Mark(300, 100, base=300)), "x y", [(0, 5), (2, 20)]),
    "area on categories": (
        one("area", Mark(100, 200, base=250), Mark(300, 100, base=300), across=category_axis("abc")),
        "x_text y",
        [("a", 5), ("b", 12.5), ("c", 20)],
    ),
    "heat map": (
        heat_map(Mark(100, 100, level=100, width=100), Mark(200, 100, printed=-0.25, width=100)),
        "series_name x_text y y_label evidence pixel_y",
        [("a", "1", 0.5, "r", "seen", 100), ("a", "2", -0.25, "r", "printed", 100)],
    ),
    "pie": (pie(QUARTER, REST), "x_text y y_unit pixel_x", [("tea", 25, "%", 270.7), ("milk", 75, "%", 129.3)]),
    "radar": (
        radar((199.99, 120), (250, 200), (200, 200), (100, 200)),
        "x_text y",
        [("N", 8), ("E", 5), ("S", 0), ("W", 10)],
    ),
    "survival": (survival(*STEPS), "x y", [(0, 30), (1, 30), (1, 20), (2, 20)]),
    "forest": (
        one("points", FOREST, Mark(200, 200, left=150, right=250, role="summary"), up=GROUPS, spread="bars"),
        "x_text y y_low y_high role evidence spread_evidence",
        [("a", 1.504, 1.004, 2.004, "measured", "printed", "printed"), ("b", 1, 0.5, 1.5, "summary", "seen", "seen")],
    ),
}


def doubts(plot):
    return [doubt.text for series in doubt_marks(plot).series for doubt in series.doubts]


def test_every_kind_of_the_model_has_a_module():
    assert {kind.name for kind in KINDS} == set(get_args(SeriesKind))


@pytest.mark.parametrize("case", CASES)
def test_rows_of_a_sound_figure_and_no_doubt(case):
    plot, columns, expected = CASES[case]
    assert [tuple(row[c] for c in columns.split()) for row in table_of(record_of(plot), "data")] == expected
    assert doubts(plot) == []


@pytest.mark.parametrize(
    "case, place",
    [
        *(("boxes", (80, 230)), ("boxes", (100, 280)), ("sideways boxes", (300, 190)), ("histogram", (279, 250))),
        *(("area", (300, 250)), ("heat map", (150, 110)), ("pie", (280, 200)), ("radar", (150, 160))),
        *(("survival", (150, 48)), ("forest", (280, 100))),
    ],
)
def test_the_overlay_and_the_redrawing_show_it(case, place):
    reading = record_of(CASES[case][0]).reading
    x, y = place
    near = draw_overlay(np.full((400, 500, 3), 255, np.uint8), reading)[y - 1 : y + 1, x - 1 : x + 1].astype(int)
    assert (near[..., 0] - near[..., 1]).max() > 80
    paths = ElementTree.fromstring(redraw(reading)).iterfind(".//{*}path")
    assert any("#c80000" in (path.get("fill"), path.get("stroke")) for path in paths)


def test_every_kind_is_stored_whole_and_exported(tmp_path):
    record = record_of(*(plot for plot, _, _ in CASES.values()))
    write_results(tmp_path, record)
    assert load_record(tmp_path / "fig") == record
    assert [export(tmp_path, form).files for form in ("xlsx", "wpd", "meta", "csv")] == [1, 1, 1, len(CASES)]
    export(tmp_path, "csv", 3)

    def lines(folder, case):
        path = tmp_path / "export" / folder / f"fig-panel-{list(CASES).index(case) + 1}.csv"
        return path.read_text(encoding="utf-8-sig").splitlines()[1:]

    assert lines("panels", "boxes") == ["a,15,5,25,10,17"]
    assert lines("panels", "radar") == ["N,8", "E,5", "S,0", "W,10"]
    assert lines("panels", "heat map") == ["1,0.5", "2,-0.25"]
    assert lines("resampled", "area") == ["0,5", "1,12.5", "2,20"]


@pytest.mark.parametrize(
    "plot, fault",
    [
        (one("boxes", replace(BOX, y=170)), "out of order"),
        (one("boxes", replace(BOX, bottom=240)), "out of order"),
        (one("boxes", replace(BOX, q3=None)), "without its quartiles"),
        (one("bars", Mark(100, 250, width=50), Mark(140, 150, width=50)), "bins that overlap"),
        (one("bars", Mark(100, 250, printed=12)), "printed number"),
        (one("area", Mark(100, 200, base=250), Mark(300, 310, base=300)), "crosses"),
        (one("points", Mark(100, 200, top=100, bottom=190), spread="bars"), "outside its own interval"),
        (heat_map(Mark(100, 100)), "no value"),
        (heat_map(Mark(100, 100, level=100, printed=0.8)), "printed number"),
        (pie(QUARTER, replace(REST, sweep=250)), "sum to 94%"),
        (pie(QUARTER, replace(REST, category="")), "no name"),
        (radar((200, 120), (250, 200), (100, 200)), "each spoke"),
        (survival(*STEPS, (300, 146)), "turns back"),
        (survival(*STEPS[1:]), "time 0"),
        (survival(*STEPS, counts=("80", "88")), "at risk that rise"),
    ],
)
def test_values_that_cannot_be_are_doubted_once(plot, fault):
    (text,) = doubts(doubt_marks(plot))
    assert fault in text


def test_cumulative_incidence_may_rise():
    rising = one("line", (100, 350), (200, 350), (200, 150), annotations=(Annotation("at-risk", "9", (100, 380)),))
    assert doubts(rising) == []


def test_censor_marks_and_numbers_at_risk_belong_to_their_series():
    rows = table_of(record_of(survival(*STEPS)), "annotations")
    assert [(row["series"], row["kind"], row["text"], row["x"], row["y"]) for row in rows] == [
        (1, "censored", "", 0.5, 30),
        (1, "at-risk", "1,200 (0)", 0, None),
        (1, "at-risk", "80 (9)", 1, None),
    ]


@pytest.mark.parametrize(
    "mark, y, evidence",
    [
        (Mark(100, 249, printed=10), 10, "printed"),
        (Mark(100, 246, printed=10), 10, "printed"),
        (Mark(100, 230, printed=10), 12, "seen"),
        (Mark(100, 149, printed=10, base=250), 10, "printed"),
        (Mark(100, 249, printed=10, evidence="edited"), 10.1, "edited"),
        (Mark(100, 350, printed=0), 0, "printed"),
        (Mark(100, 50, evidence="clipped"), 30, "clipped"),
    ],
)
def test_a_printed_number_is_the_value_only_while_its_mark_agrees(mark, y, evidence):
    (row,) = table_of(record_of(one("bars", mark)), "data")
    assert (row["y"], row["evidence"]) == (y, evidence)


def test_a_bar_is_drawn_from_zero():
    plot = one("bars", (200, 100), up=numeric_axis((10.0, -20.0), (50.0, 350.0)))
    fill = next(kind_of(plot, plot.series[0]).shapes())
    assert fill.paths == [[(180, 100), (220, 100), (220, 150), (180, 150)]]
