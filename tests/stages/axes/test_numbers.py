import numpy as np
import pytest

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.dates import date_readings
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.numbers import multiplier, readings, value_of
from plotlift.stages.axes.scales import read_scale
from plotlift.stages.axes.ticks import Ticks

VALUES = {
    **{"2.65": 2.65, "100B": 1e11, "0.1T": 1e11, "5M": 5e6, "32k": 32e3, "40%": 40, "$1,200": 1200, "-$5": -5},
    **{"0,25": 0.25, ".2": 0.2, "−3": -3, "1e-3": 1e-3, "1.0E+05": 1e5, "3×10^2": 300, "10^19": 1e19, "2^-3": 0.125},
    **{"10 000": 1e4, "1.000.000": 1e6, "20ms": 20, "1/4": 0.25, "30°": 30, "0.6-": 0.6},
    **{"π": np.pi, "-3π/2": -1.5 * np.pi},
}


def scale_of(labels, places=None, may_be_categories=True):
    places = 50 + 60.0 * np.arange(len(labels)) if places is None else np.array(places, float)
    words = [Word(text, Box(at - 8, 0, at + 8, 10), 10) for text, at in zip(labels, places, strict=True)]
    match = Match(places, np.ones(len(places), bool), 1.0)
    return read_scale(Ticks("x", words, match, 10, (places[0], places[-1])), may_be_categories)


@pytest.mark.parametrize("text", VALUES)
def test_label_forms(text):
    assert value_of(text) == pytest.approx(VALUES[text])


@pytest.mark.parametrize("text", ["Control", "S1", "21-40", "2200 to 2300", ">10", "", "1e999", "10^999"])
def test_other_labels_are_no_numbers(text):
    assert readings(text) == ()


@pytest.mark.parametrize(
    ("text", "note"), [("1e6", (1e6, 0)), ("×10^-3", (1e-3, 0)), ("1e-5+2.1", (1e-5, 2.1)), ("100", None), ("-5", None)]
)
def test_multipliers(text, note):
    assert multiplier(text) == (note and pytest.approx(note))


@pytest.mark.parametrize(
    "labels",
    [
        ["0", "10", "20", "80", "40", "50"],
        ["0", "10", "20", "30", "40", "58"],
        ["0", "1O", "20", "30", "4.0", "50"],
        ["0", "10", "?", "30", "40", "50"],
    ],
)
def test_one_misread_label_never_moves_the_scale(labels):
    axis, doubt = scale_of(labels)
    assert axis.scale.to_value([50, 350]) == pytest.approx([0, 50], abs=1e-9)
    assert not doubt


def test_a_lost_minus_sign_is_put_back():
    axis, _ = scale_of(["-20", "10", "0", "10", "20"])
    assert [tick.value for tick in axis.ticks] == [-20, -10, 0, 10, 20]


def test_the_ticks_decide_what_a_comma_means():
    assert scale_of(["0", "500", "1,000", "1,500"])[0].ticks[-1].value == 1500
    assert scale_of(["0,750", "1,000", "1,250", "1,500"])[0].ticks[-1].value == 1.5


def test_labels_rounded_in_print():
    axis, doubt = scale_of(["2.5", "2.8", "3.0", "3.2", "3.5"])
    assert [tick.value for tick in axis.ticks] == pytest.approx([2.5, 2.75, 3, 3.25, 3.5])
    assert not doubt


@pytest.mark.parametrize("labels", [["100B", "400B", "1T"], ["1", "3", "5", "10"], ["Control", "1", "2", "3"]])
def test_even_ticks_that_fit_no_scale_are_categories(labels):
    axis, doubt = scale_of(labels)
    assert axis.is_category and not doubt
    assert [tick.text for tick in axis.ticks] == labels


def test_a_broken_axis_is_read_in_pieces_and_doubted():
    axis, doubt = scale_of(["0", "5", "10", "15", "100", "110", "120"], [0, 40, 80, 120, 170, 210, 250], False)
    assert axis.scale.to_value([60, 130, 160, 230]) == pytest.approx([7.5, 16.25, 97.5, 115])
    assert "broken" in doubt


def test_labels_in_no_order_give_no_scale():
    axis, doubt = scale_of(["7", "300", "12", "0.5", "41", "9"], may_be_categories=False)
    assert axis.scale is None and doubt


def test_ticks_exactly_on_the_line_after_a_stray_one():
    axis, _ = scale_of(["0", "1", "2", "3", "4", "5"], [4, 64, 128, 192, 256, 320])
    assert axis.scale.to_value(0) == pytest.approx(0)


def test_months_take_their_year_from_their_neighbours():
    days = [found[0].value for found in date_readings(["Oct", "2020", "Apr"])]
    assert [str(np.datetime64(day, "D")) for day in days] == ["2019-10-01", "2020-01-01", "2020-04-01"]


def test_seasons_are_no_dates():
    assert scale_of(["2003-04", "2004-05", "2005-06", "2006-07"])[0].is_category


def test_numbers_at_uneven_ticks_are_doubtful_categories():
    axis, doubt = scale_of(["3", "3", "3", "3"], [0, 40, 130, 150])
    assert axis.is_category and "fit no scale" in doubt


def test_a_unit_that_changes_along_the_axis():
    assert [tick.value for tick in scale_of(["10ms", "100ms", "1s", "10s"])[0].ticks] == [0.01, 0.1, 1, 10]
    assert [tick.value for tick in scale_of(["256B", "1KiB", "4KiB", "16KiB"])[0].ticks] == [256, 1024, 4096, 16384]


def test_flat_numbers_among_powers_are_powers():
    assert scale_of(["2^0", "2^1", "22", "2^3"])[0].scale.values == pytest.approx((1, 8))
    axis, doubt = scale_of(["10^19", "1020", "1021", "10^22"])
    assert [tick.value for tick in axis.ticks] == [1e19, 1e20, 1e21, 1e22] and not doubt


@pytest.mark.parametrize(
    ("labels", "last"), [(["10^0", "10^-1", "10^-2}"], 0.01), (["0", "IM", "2M"], 2e6), (["0.05", "006"], 0.06)]
)
def test_few_labels_with_one_garbled(labels, last):
    axis, doubt = scale_of(labels)
    assert (axis.is_category, doubt) == (False, "")
    assert axis.scale.to_value(axis.ticks[-1].pixel) == pytest.approx(last)


def test_a_lost_sign_among_three_powers_makes_no_categories():
    axis, doubt = scale_of(["10^-2", "10^1", "10^0"])
    assert (axis.scale.kind, axis.ticks[1].value) == ("log", 0.1)
    assert doubt.startswith("rests on few labels")


def test_a_power_that_lost_its_exponent_casts_no_doubt():
    axis, doubt = scale_of(["10^-4", "10^-3", "10", "10^-1", "10^0"])
    assert axis.scale.to_value(170.0) == pytest.approx(1e-2)
    assert not doubt


@pytest.mark.parametrize("labels", [["t0", "t1", "t2", "t3"], ["(1,2)", "(2,4)", "(3,6)"]])
def test_numbered_names_and_pairs_stay_names(labels):
    axis, _ = scale_of(labels)
    assert axis.is_category
    assert [(tick.text, tick.value) for tick in axis.ticks] == [(label, None) for label in labels]


@pytest.mark.parametrize(
    "labels, unit, values",
    [("0 30m 1h 1h30m", "min", [0, 30, 60, 90]), ("12h 1d 36h 2d", "h", [12, 24, 36, 48])],
)
def test_durations_are_given_in_their_smallest_unit(labels, unit, values):
    axis, _ = scale_of(labels.split())
    assert (axis.unit, [tick.value for tick in axis.ticks]) == (unit, values)


def test_visits_at_even_steps_stay_categories():
    assert scale_of(["1 h", "6 h", "1 d", "2 wk"])[0].is_category


def test_a_whole_number_with_a_plus_is_no_offset():
    assert (multiplier("+833"), multiplier("+8.33e2"), multiplier("+5")) == (None, (1, 833), (1, 5))
