"""Labels in the forms in which journals print them, given to the scale as words."""

import numpy as np
import pytest

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.scales import read_scale
from plotlift.stages.axes.ticks import Ticks
from plotlift.stages.text.lines import join_decimals


def word(text, x, y=100, height=10):
    return Word(text, Box(x, y, x + 6 * len(text), y + height), height)


def scale_of(texts, places=None, direction="x"):
    places = np.array(places or 100.0 * np.arange(len(texts)), float)
    labels = [word(text, at - 3 * len(text)) for text, at in zip(texts, places, strict=True)]
    match = Match(places, np.ones(len(texts), bool), exact=True)
    return read_scale(Ticks(direction, labels, match, 10, (places[0], places[-1])), direction == "x")


@pytest.mark.parametrize(
    ("texts", "kind", "halfway"),
    [
        (["0 mV", "5 mV", "10 mV"], "linear", 2.5),
        (["0 t", "5 billion t", "10 billion t"], "linear", 2.5e9),
        (["2pp", "4pp", "6pp"], "linear", 3),
        (["0·2", "0·4", "0·6"], "linear", 0.3),
        (["10-8", "10-6", "10-4"], "log", 1e-7),
        (["18:00", "00:00", "06:00"], "linear", 21),
        (["11:00 am", "1:00 pm", "3:00 pm"], "linear", 12),
        (["21.01.70", "23.01.70", "25.01.70"], "date", 21),
        (["1970/01/02 12:00", "1970/01/03 00:00", "1970/01/03 12:00"], "date", 1.75),
    ],
)
def test_a_form_gives_a_scale(texts, kind, halfway):
    axis, doubt = scale_of(texts)
    assert (axis.scale.kind, doubt) == (kind, "")
    assert axis.scale.to_value(50) == pytest.approx(halfway)


@pytest.mark.parametrize(
    ("read", "printed"),
    [("F G H 1 J", "F G H I J"), ("1 Il lll IV", "I II III IV"), ("1:10 1:20 1:30",) * 2, ("A B C 1",) * 2],
)
def test_categories_settle_their_look_alikes(read, printed):
    axis, _ = scale_of(read.split())
    assert axis.is_category
    assert [tick.text for tick in axis.ticks] == printed.split()


def test_a_short_first_decade_is_read_as_drawn():
    axis, doubt = scale_of(["10", "100", "1000", "10000"], [35, 175, 350, 525])
    assert axis.scale.to_value([35, 105, 350]) == pytest.approx([10, 10**1.5, 1000])
    assert doubt


def test_even_steps_at_changing_distances_are_no_log_scale():
    axis, _ = scale_of(["-20", "20", "40", "60", "80", "100", "120", "140"], [65, 214, 287, 338, 390, 440, 473, 506])
    assert axis.scale.to_value([65, 287]) == pytest.approx([-20, 40])


def test_an_overruled_clear_label_is_doubted():
    _, doubt = scale_of(["0", "10", "20", "75", "40", "50", "60"], direction="y")
    assert '"75"' in doubt


def test_lost_minus_signs_are_put_on_the_low_side_and_doubted():
    axis, doubt = scale_of(["75", "50", "25", "0", "25"])
    assert axis.scale.to_value([0, 400]) == pytest.approx([-75, 25])
    assert "minus" in doubt


def test_a_backward_axis_that_needs_a_mended_label_is_doubted():
    assert "backward" in scale_of(["10^-4", "10^3", "10^2", "10^1"])[1]


def test_the_halves_of_a_decimal_are_joined_and_its_neighbours_are_not():
    words = [word("0", 0), word(".2", 30), word("1", 60), word(".5", 69), word("2.", 100), word("5", 114)]
    assert [each.text for each in join_decimals(words)] == ["0", ".2", "1.5", "2.5"]


def test_months_that_are_cut_short_with_a_full_stop_are_dates():
    axis, _ = scale_of(["Mar.-20", "Jul.-20", "Nov.-20", "Mar.-21"], [0, 122, 245, 365])
    assert axis.scale.kind == "date"
    assert np.datetime64(round(float(axis.scale.to_value(31))), "D") == np.datetime64("2020-04-01")


def test_crowded_numbers_that_count_on_from_nine_have_lost_no_point():
    axis, doubt = scale_of(["7", "8", "9", "1 0", "1 1", "1 2"])
    assert ([tick.value for tick in axis.ticks], doubt) == ([7, 8, 9, 10, 11, 12], "")
