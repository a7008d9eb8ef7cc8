from dataclasses import replace

import pytest

from plotlift.hints import apply_edits, check_hints, hints_for
from plotlift.hints.apply import fingerprint
from plotlift.hints.compare import is_alike
from plotlift.hints.locate import Address, anchor
from plotlift.model.axes import Turn
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.series import Mark
from readings import numeric_axis, plot_of, record_of, series_at

A = series_at((100, 300), Mark(200, 200, top=180, bottom=220), (300, 100), name="a", spread="bars")
B = series_at((100, 250), (200, 200), (300, 150), name="b")


def reading_of(*series, **fields):
    return record_of(plot_of(*series), **fields).reading


def edited(reading, *edits):
    return apply_edits(reading, hints_for([check_hints({"edit": list(edits)})], (), ""))


def points(reading, index=0):
    return [(mark.x, mark.y) for mark in reading.plots[0].series[index].marks]


def test_a_moved_point_takes_its_error_bar_along_and_is_edited():
    after = edited(reading_of(A), {"do": "move-point", "at": [201, 199], "to": [205, 210]})
    first, moved, _ = after.plots[0].series[0].marks
    assert (moved.x, moved.y, moved.top, moved.bottom, moved.evidence) == (205, 210, 190, 230, "edited")
    assert first == A.marks[0] and after.status == "ok"


def test_of_coinciding_points_the_one_of_the_series_given_is_meant():
    reading = reading_of(A, B)
    after = edited(reading, {"do": "delete-point", "at": [200, 200], "series": anchor(reading.plots, Address(0, 1))})
    assert (len(points(after, 0)), points(after, 1)) == (3, [(100, 250), (300, 150)])


def test_of_coinciding_series_the_name_tells_which():
    after = edited(reading_of(A, replace(A, name="")), {"do": "delete-series", "series": [100, 300], "named": ""})
    assert after.plots[0].series == (A,)


def test_an_edit_lands_on_no_series_of_another_name():
    after = edited(reading_of(A), {"do": "delete-series", "series": [100, 300], "named": "ghost"})
    assert (after.plots[0].series, after.status) == ((A,), "review")
    assert "no series named 'ghost'" in after.doubts[0].text


def test_a_name_that_is_now_read_right_needs_no_renaming():
    rename = {"do": "rename-series", "series": [100, 300], "named": "o", "name": "a"}
    assert edited(reading_of(A), rename) == reading_of(A)


def test_what_was_added_by_hand_and_is_now_read_does_not_count_twice():
    add = {"do": "add-point", "series": [100, 250], "at": [201, 200]}
    after = edited(reading_of(B), add)
    assert (points(after), after.status) == ([(100, 250), (201, 200), (300, 150)], "review")
    assert len(points(edited(reading_of(B), add | {"others": 1}))) == 4
    after = edited(reading_of(B), {"do": "add-series", "at": [100, 250], "name": "b"})
    assert (after.plots[0].series, after.status) == ((B,), "review")


def test_error_bar_ends_are_added_moved_and_deleted():
    end = {"do": "error-bar", "at": [200, 200]}
    added = edited(reading_of(B), end | {"end": "top", "to": [0, 170]}, end | {"end": "left", "to": [190, 0]})
    series = added.plots[0].series[0]
    assert (series.spread, series.marks[1].top, series.marks[1].left) == ("bars", 170, 190)
    assert edited(added, end | {"end": "top"}, end | {"end": "left"}).plots[0].series[0].spread == ""


@pytest.mark.parametrize(
    "line, at, index",
    [
        ([(100, 300), (200, 200), (300, 100)], (250, 300), 2),
        ([(100, 300), (200, 200), (300, 100)], (60, 100), 0),
        ([(100, 300), (300, 300), (300, 100), (100, 100)], (200, 95), 3),
        ([(100, 300), (300, 300), (300, 100), (100, 100)], (80, 100), 4),
    ],
)
def test_a_new_point_takes_its_place_along_the_line(line, at, index):
    after = edited(reading_of(series_at(*line, kind="line")), {"do": "add-point", "series": line[0], "at": at})
    assert points(after).index(at) == index


def test_a_line_is_found_between_its_vertices():
    after = edited(reading_of(replace(B, kind="line")), {"do": "rename-series", "series": [150, 225], "name": "c"})
    assert after.plots[0].series[0].name == "c"


def test_merging_fills_a_gap_and_keeps_one_that_nothing_fills():
    line = series_at((100, 9), Mark(300, 9, segment=2), Mark(400, 9, segment=3), kind="line")
    piece = series_at((180, 50), (220, 50), kind="line", name="piece")
    after = edited(reading_of(piece, line), {"do": "merge-series", "series": [180, 50], "into": [100, 9]})
    (merged,) = after.plots[0].series
    assert [(mark.x, mark.segment) for mark in merged.marks] == [(100, 1), (180, 1), (220, 1), (300, 1), (400, 2)]
    assert merged.name == "piece"


def test_erasing_every_point_deletes_the_series():
    erase = {"do": "delete-points", "series": [100, 250]}
    assert points(edited(reading_of(A, B), erase | {"box": [150, 0, 400, 400]}), 1) == [(100, 250)]
    assert edited(reading_of(A, B), erase | {"box": [0, 0, 400, 400]}).plots[0].series == (A,)


def test_a_series_is_started_and_a_panel_labelled_by_hand():
    after = edited(
        reading_of(status="not-a-chart"),
        {"do": "add-series", "at": [100, 100], "name": "new", "kind": "line"},
        {"do": "add-point", "series": [100, 100], "at": [200, 120]},
        {"do": "label", "at": [100, 100], "part": "y", "text": "Loss"},
    )
    assert (points(after), after.plots[0].panel.up.label, after.status) == ([(100, 100), (200, 120)], "Loss", "review")


def test_a_false_panel_is_deleted_and_never_a_true_one_in_its_stead():
    true = plot_of(A)
    false = replace(true, panel=replace(true.panel, box=Box(100, 100, 700, 500)))
    delete = {"do": "delete-panel", "at": [400, 300]}
    assert edited(record_of(true, false).reading, delete) == record_of(true).reading
    again = edited(record_of(true).reading, delete)
    assert (again.plots, again.status) == ((true,), "review")


def test_edits_name_places_in_the_picture_as_it_lies():
    turn = Turn(3.0, (250, 200))
    at, to = turn.to_picture([(100, 300), (110, 290)]).tolist()
    after = edited(reading_of(A, turn=turn), {"do": "move-point", "at": at, "to": to})
    assert points(after)[0] == pytest.approx((110, 290))


def test_an_edit_that_finds_nothing_is_a_doubt_and_the_rest_go_on():
    after = edited(
        reading_of(A),
        {"do": "delete-point", "at": [150, 150]},
        {"do": "rename-series", "series": [100, 300], "name": "z"},
    )
    assert after.plots[0].series == (replace(A, name="z"),) and after.status == "review"
    (doubt,) = after.doubts
    assert "delete-point was not applied" in doubt.text and "(150, 150)" in doubt.text
    assert doubt.box.contains((150, 150))


DOUBTED = reading_of(replace(A, doubts=(Doubt("faint"),)), status="review")
ACCEPT = {"do": "accept", "reading": fingerprint(DOUBTED)}


def test_an_edit_takes_away_the_confidence_of_what_it_changes_and_accepting_gives_all():
    def confidences(reading):
        return [reading.confidence, *(series.confidence for series in reading.plots[0].series)]

    reading = reading_of(replace(A, confidence=0.6), replace(B, confidence=0.9), confidence=0.5)
    after = edited(reading, {"do": "move-point", "at": [100, 300], "to": [105, 310]})
    assert confidences(after) == [None, None, 0.9]
    assert confidences(edited(after, {"do": "accept"})) == [1, 1, 1]


def test_accepting_clears_every_doubt():
    assert edited(DOUBTED, ACCEPT) == reading_of(replace(A, confidence=1), confidence=1)


@pytest.mark.parametrize(
    "plot",
    [
        plot_of(B),
        plot_of(replace(A, name="other")),
        plot_of(A, up=numeric_axis((31.0, 0.0), (50.0, 350.0))),
        plot_of(replace(A, marks=(Mark(100, 301), *A.marks[1:]))),
    ],
)
def test_an_acceptance_does_not_cover_another_reading(plot):
    after = edited(replace(DOUBTED, plots=(plot,)), ACCEPT)
    assert (after.status, after.doubts) == ("review", (Doubt("the reading has changed since it was accepted"),))


def test_nor_does_it_cover_another_reading_that_has_no_doubts():
    assert (edited(reading_of(A), ACCEPT).status, edited(reading_of(B), ACCEPT).status) == ("ok", "review")


LINE = replace(B, kind="line")


@pytest.mark.parametrize(
    ("plot", "alike"),
    [
        (plot_of(A, replace(LINE, marks=(Mark(100, 251), Mark(300, 151)))), True),
        (plot_of(A, replace(LINE, marks=LINE.marks[:2])), False),
        (plot_of(A, replace(LINE, name="c")), False),
        (plot_of(replace(A, marks=(A.marks[0], Mark(200, 200), A.marks[2])), LINE), False),
        (plot_of(A, LINE, up=numeric_axis((31.0, 0.0), (50.0, 350.0))), False),
        (plot_of(A), False),
    ],
)
def test_readings_are_alike_whatever_a_line_s_vertices(plot, alike):
    assert is_alike(reading_of(A, LINE), record_of(plot).reading, 3.0) == alike


def test_deleting_what_was_doubtful_leaves_no_review_without_a_reason():
    reading = reading_of(replace(A, doubts=(Doubt("faint"),)), B, status="review")
    assert edited(reading, {"do": "delete-series", "series": [100, 250]}).status == "review"
    assert edited(reading, {"do": "delete-series", "series": [100, 300]}) == reading_of(B)
    assert edited(reading, {"do": "delete-panel", "at": [250, 200]}).status == "not-a-chart"


def test_a_person_can_say_that_it_is_no_chart():
    after = edited(DOUBTED, {"do": "not-a-chart"}, {"do": "accept"})
    assert (after.status, after.plots) == ("not-a-chart", ())
