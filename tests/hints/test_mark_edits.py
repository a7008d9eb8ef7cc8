from dataclasses import replace
from math import cos, pi, sin

import pytest

from plotlift.hints import HintsError, apply_edits, check_hints, hints_for
from plotlift.hints.apply import fingerprint
from plotlift.hints.doubts import UNACCEPTED
from plotlift.hints.found import pack
from plotlift.model.axes import Axis
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.series import Annotation, Mark
from plotlift.model.status import reasons
from readings import UP, category_axis, numeric_axis, plot_of, record_of, series_at, table_of

BOX = Mark(200, 200, sigma=0.5, top=100, q1=150, q3=230, bottom=300)
FIVE = "y_low", "y_q1", "y", "y_q3", "y_high"


def edited(plot, *edits, **fields):
    record = record_of(plot, **fields)
    return replace(record, reading=apply_edits(record.reading, hints_for([check_hints({"edit": list(edits)})], (), "")))


def cells(record, *columns, table="data"):
    return [row[column] for row in table_of(record, table) for column in columns]


def typed(column, number, at=(200, 200)):
    return {"do": "set-value", "at": at, "column": column, "number": number}


def test_a_moved_box_takes_its_quartiles_along():
    after = edited(plot_of(series_at(BOX, kind="boxes")), {"do": "move-point", "at": [200, 200], "to": [200, 190]})
    assert cells(after, *FIVE) == [6, 13, 16, 21, 26]


@pytest.mark.parametrize("sideways", [False, True])
@pytest.mark.parametrize("column, number", list(zip(FIVE, [4.5, 11.5, 15.125, 21.5, 27.5], strict=True)))
def test_a_typed_value_changes_its_own_cell_and_no_other(column, number, sideways):
    plot = plot_of(series_at(BOX, kind="boxes"))
    if sideways:
        mark = replace(BOX, top=None, bottom=None, left=100, right=300, q1=170, q3=250)
        plot = plot_of(series_at(mark, kind="boxes", sideways=True), across=numeric_axis((0.0, 30.0), (50.0, 350.0)))
    expected = dict(zip(FIVE, [5, 12, 15, 20, 25], strict=True)) | {column: number}
    assert cells(edited(plot, typed(column, number)), *FIVE) == list(expected.values())


def test_a_typed_value_that_breaks_a_box_is_doubted_until_it_is_mended():
    plot = plot_of(series_at(BOX, kind="boxes"))
    assert "out of order" in reasons(edited(plot, typed("y", 24)).reading)[0]
    assert edited(plot, typed("y", 24), typed("y", 16, at=(200, 110))).reading.status == "ok"


def test_a_new_box_is_doubted_for_its_missing_quartiles():
    after = edited(plot_of(series_at(BOX, kind="boxes")), {"do": "add-point", "series": [200, 200], "at": [300, 200]})
    assert reasons(after.reading) == ["panel 1: a series has a box without its quartiles"]


def test_a_value_that_no_place_gives_is_not_applied():
    after = edited(plot_of(series_at((200, 200)), up=numeric_axis((100.0, 1.0), (50.0, 350.0), "log")), typed("y", -1))
    assert cells(after, "y") == [10] and "lies nowhere on the log axis" in reasons(after.reading)[0]


def test_an_end_that_passes_the_other_changes_places_with_it():
    plot = plot_of(series_at(Mark(200, 200, top=180, bottom=220), spread="bars", kind="bars"))
    after = edited(plot, {"do": "error-bar", "at": [200, 200], "end": "bottom", "to": [200, 150]})
    assert cells(after, "y_low", "y_high") == [17, 20]


def test_a_segment_added_to_a_stack_has_its_own_length():
    plot = plot_of(series_at((100, 250), (200, 200), kind="bars"), series_at(Mark(100, 200, base=250), kind="bars"))
    add = {"do": "add-point", "series": [100, 200], "at": [201, 120]}
    assert cells(edited(plot, add), "y") == [10, 15, 5, 8]
    assert cells(edited(plot, add, typed("y", 9, at=(201, 120))), "y")[3] == 9
    assert cells(edited(plot, {"do": "add-series", "at": [100, 130], "kind": "bars"}), "y")[3] == 7


def test_a_bar_among_bars_that_are_not_stacked_starts_at_zero():
    plot = plot_of(series_at((100, 250), (200, 200), kind="bars"), series_at((100, 200), (300, 90), kind="bars"))
    assert cells(edited(plot, {"do": "add-point", "series": [300, 90], "at": [200, 120]}), "y")[3] == 23


def test_a_line_on_categories_loses_and_regains_a_row():
    plot = plot_of(series_at((100, 300), (400, 150), kind="line"), across=category_axis(["a", "b", "c", "d"]))
    delete = {"do": "delete-point", "at": [200, 250]}
    assert cells(edited(plot, delete), "x_text", "y") == ["a", 5, "c", 15, "d", 20]
    after = edited(plot, delete, {"do": "add-point", "series": [100, 300], "at": [207, 240]})
    assert cells(after, "y") == [5, 11, 15, 20]


def test_the_halves_of_a_loop_merge_into_one_line_round_it():
    def half(side):
        return [(200 - 100 * cos(i * pi / 20), 200 + side * 60 * sin(i * pi / 20)) for i in range(1, 20)]

    plot = plot_of(series_at(*half(-1), kind="line"), series_at(*half(1), kind="line"))
    (loop,) = edited(plot, {"do": "merge-series", "series": [200, 260], "into": [200, 140]}).reading.plots[0].series
    assert [(mark.x, mark.y) for mark in loop.marks] == half(-1) + half(1)[::-1]
    assert {mark.segment for mark in loop.marks} == {1}


def test_merged_curves_keep_the_censor_marks_of_both():
    one, two = (
        series_at((x, 100), (x + 90, 100), kind="line", annotations=(Annotation("censored", "", (x + 50, 100)),))
        for x in (100, 200)
    )
    after = edited(plot_of(one, two), {"do": "merge-series", "series": [290, 100], "into": [100, 100]})
    assert cells(after, "x", "series", table="annotations") == [0.5, 1, 1.5, 1]


def test_a_pie_is_cut_at_its_edges():
    plot = plot_of(across=Axis(), up=Axis())
    start = {"do": "add-series", "at": [250, 60], "kind": "slices"}
    cuts = [{"do": "add-point", "series": [250, 350], "at": [390, 200]}]
    assert cells(edited(plot, start, *cuts), "y") == [25, 75]


@pytest.mark.parametrize("bar, evidence", [(UP, "edited"), (Axis(), "printed")])
def test_a_cell_takes_a_typed_value_with_or_without_a_colour_bar(bar, evidence):
    plot = plot_of(series_at(Mark(200, 200, level=100, printed=25), kind="cells"))
    plot = replace(plot, panel=replace(plot.panel, colour_bar=bar))
    assert cells(edited(plot, typed("y", 7.5), typed("n", 3)), "y", "evidence", "n") == [7.5, evidence, 3]


def test_a_found_series_is_added_whole_and_only_once():
    found = series_at(BOX, kind="boxes", name="b", spread="bars")
    doubts = (Doubt('nothing was found for the legend entry "b"'), Doubt("ink", Box(195, 195, 205, 205)))
    add = {"do": "add-series", "at": [200, 200], "found": pack(found)}
    after = edited(plot_of(doubts=doubts), add, status="review").reading
    assert (after.plots[0].series, reasons(after)) == ((found,), [UNACCEPTED.text])
    again = edited(plot_of(found), add).reading
    assert again.plots[0].series == (found,) and "already read" in reasons(again)[0]
    with pytest.raises(HintsError, match="edit 1: found: .*marks"):
        check_hints({"edit": add | {"found": '{"kind": "line"}'}})


def test_an_acceptance_covers_the_quartiles_too():
    one, other = (record_of(plot_of(series_at(mark, kind="boxes"))).reading for mark in (BOX, replace(BOX, q1=151)))
    assert fingerprint(one) != fingerprint(other)
