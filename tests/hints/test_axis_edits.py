from dataclasses import replace

import pytest

from plotlift.hints import apply_edits, check_hints, hints_for
from plotlift.hints.doubts import UNACCEPTED
from plotlift.hints.found import pack
from plotlift.model.axes import Axis, Turn
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.status import reasons
from readings import numeric_axis, plot_of, record_of, series_at, table_of

POINTS = series_at((100, 300), (200, 200), name="a")
PRINTED = numeric_axis((30.0, 20.0, 10.0, 0.0), (50.0, 150.0, 250.0, 350.0))
PRINTED = replace(PRINTED, ticks=tuple(replace(tick, box=Box(20, 0, 40, 10)) for tick in PRINTED.ticks))
UNREAD = plot_of(POINTS, up=Axis(), doubts=(Doubt("the y axis could not be read"),))


def edited(plot, *edits, **fields):
    record = record_of(*plot if isinstance(plot, list) else [plot], **{"status": "review", **fields})
    return replace(record, reading=apply_edits(record.reading, hints_for([check_hints({"edit": list(edits)})], (), "")))


def axis(do, **fields):
    return {"do": do, "panel": [250, 200], "axis": "y", "kind": "linear", **fields}


def tick(level, label, **fields):
    return axis("set-tick", at=[50, level], label=label, **fields)


def values(record, column="y"):
    return [row[column] for row in table_of(record, "data")]


def test_two_ticks_set_a_scale_and_the_figure_still_waits_to_be_accepted():
    assert reasons(edited(UNREAD, tick(300, 1)).reading)[1:] == ["panel 1: the y axis needs two ticks"]
    after = edited(UNREAD, tick(300, 1), tick(100, 100))
    assert (values(after), reasons(after.reading)) == ([1, 50.5], [UNACCEPTED.text])
    assert values(edited(UNREAD, tick(300, 1), tick(100, 100), axis("set-scale", kind="log"))) == [1, 10]


def test_one_typed_tick_does_not_overrule_the_labels_and_two_do():
    one = edited(plot_of(POINTS, up=PRINTED), tick(50, 300), status="ok")
    assert values(one) == [5, 15] and "a typed tick that does not fit" in reasons(one.reading)[1]
    two = edited(plot_of(POINTS, up=PRINTED), tick(50, 300), tick(150, 200))
    assert values(two) == [50, 150] and reasons(two.reading) == [UNACCEPTED.text]
    assert [each.agrees for each in two.reading.plots[0].panel.up.ticks] == [True, True, False, True]


@pytest.mark.parametrize("mend", [axis("delete-tick", at=[50, 220]), axis("set-tick", was=[50, 220], at=[50, 200])])
def test_a_misplaced_tick_is_deleted_or_moved(mend):
    wrong = [tick(300, 0), tick(100, 20), tick(220, 10)]
    assert "read piece by piece" in reasons(edited(UNREAD, *wrong).reading)[1]
    after = edited(UNREAD, *wrong, mend)
    assert (values(after), reasons(after.reading)) == ([0, 10], [UNACCEPTED.text])


def test_ticks_that_run_both_ways_give_no_values():
    after = edited(UNREAD, tick(300, 0), tick(100, 20), tick(200, 70))
    assert values(after) == [None, None] and "out of order" in reasons(after.reading)[1]


def test_dates_and_names_are_ticks_too():
    def across(kind, pixel, label, **fields):
        return axis("set-tick", axis="x", kind=kind, at=[pixel, 350], label=label, **fields)

    bare, days = plot_of(POINTS, across=Axis()), [["first", 0], ["last", 20]]
    dated = edited(bare, across("date", 100, "first", values=days), across("date", 300, "last", values=days))
    assert values(dated, "x_text") == ["1970-01-01", "1970-01-11"]
    assert values(edited(bare, across("category", 100, "p"), across("category", 200, "q")), "x_text") == ["p", "q"]


def test_a_second_axis_leaves_the_first_alone_and_shares_x():
    after = edited(
        plot_of(POINTS, series_at((300, 100), name="b")),
        tick(300, 0, second=True),
        tick(100, 2, second=True),
        {"do": "set-series", "series": [300, 100], "second": True},
        axis("set-scale", axis="x", kind="category"),
    )
    assert (values(after), values(after, "panel"), values(after, "x_text")) == ([5, 15, 2], [1, 1, 2], ["0", "1", "2"])


def test_ticks_are_places_in_the_picture_as_it_lies():
    turn = Turn(3.0, (250, 200))
    ticks = [tick(0, label) | {"at": turn.to_picture((50, y)).tolist()} for y, label in ((300, 0), (100, 20))]
    assert values(edited(UNREAD, *ticks, turn=turn)) == pytest.approx([0, 10], abs=0.01)


def test_a_plot_area_brings_back_a_rejected_figure_with_what_was_found():
    found = plot_of(POINTS)
    after = edited(
        found, {"do": "not-a-chart"}, {"do": "set-panel", "box": [50, 50, 450, 350], "found": pack((found,))}
    )
    assert (after.reading.plots, after.reading.status) == ((found,), "review")


def test_a_plot_area_resizes_its_panel_and_an_inset_is_a_new_one():
    after = edited(
        plot_of(POINTS), {"do": "set-panel", "box": [40, 50, 480, 350]}, {"do": "set-panel", "box": [300, 60, 440, 160]}
    )
    outer, inset = after.reading.plots
    assert (outer.panel.box.right, outer.series, inset.series, values(after)) == (480, (POINTS,), (), [5, 15])


def test_an_ignored_region_loses_its_points_and_its_doubts():
    doubts = (Doubt("ink", Box(90, 290, 110, 310)), Doubt("other ink", Box(390, 90, 410, 110)))
    after = edited(plot_of(POINTS, series_at((105, 305)), doubts=doubts), {"do": "ignore", "box": [80, 280, 120, 320]})
    assert (values(after), reasons(after.reading)) == ([15], [UNACCEPTED.text, "panel 1: other ink"])
