"""Tick labels that the text stage read poorly, given to the axes stage as such."""

from dataclasses import replace

import numpy as np
import pytest

from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.text import Word
from plotlift.stages.axes import find_panels
from plotlift.stages.axes.forms import in_one_form
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.precision import line_through_marks, line_through_minors, robust_line
from plotlift.stages.axes.scales import read_scale
from plotlift.stages.axes.ticks import Ticks
from plotlift.stages.text import read_text
from plots import ENGINE, assert_calibrated, chart, panels_in, panels_of, pdf_picture_of, picture_of, pixel_of


@pytest.mark.parametrize("confidence", [0.88, 0.92, 0.99])
def test_a_label_that_the_form_settles_is_not_overruled(confidence):
    places = np.array([50.0, 180.0, 310.0])
    labels = [
        Word(text, Box(x - 15, 100, x + 15, 110), 10) for text, x in zip(["10k", "40k", "IM"], places, strict=True)
    ]
    labels[-1] = replace(labels[-1], confidence=confidence, alternatives=("1M",))
    axis, doubt = read_scale(Ticks("x", labels, Match(places, np.ones(3, bool)), 10, (30, 330)), True)
    assert axis.is_category
    assert [tick.value for tick in axis.ticks] == [1e4, 4e4, 1e6]
    assert not doubt


def test_a_label_seen_in_part_is_read_whole_and_without_the_caption_beside_it():
    figure, axes = chart()
    axes.plot([0, 1], [2, 3.4])
    axes.set_ylabel("Mean score of a session", labelpad=3)
    picture = picture_of(figure)
    text = read_text(picture, ENGINE)
    (label,) = (word for word in text.words if word.text == "2.6")
    digit = Word("2", replace(label.box, right=label.box.left + label.box.width / 2), label.height, -60, 0.8)
    words = tuple(digit if word is label else word for word in text.words)
    (panel,) = find_panels(picture, replace(text, words=words), Hints(), ENGINE)
    assert [tick.text for tick in panel.up.ticks] == [f"{value / 10}" for value in range(34, 19, -2)]
    assert panel.up.label == "Mean score of a session"


def test_minus_signs_that_were_not_read_are_found_in_the_ink():
    figure, axes = chart()
    axes.plot([0, 1], [-52, -8])
    picture = picture_of(figure)
    text = read_text(picture, ENGINE)

    def unsigned(word):
        box = replace(word.box, left=word.box.right - 0.55 * word.box.width)
        return replace(word, text=word.text[1:], box=box, alternatives=()) if word.text[0] == "-" else word

    (panel,) = find_panels(picture, replace(text, words=tuple(map(unsigned, text.words))), Hints(), ENGINE)
    assert_calibrated(panel, axes)


def test_an_axis_that_runs_backward_is_given_no_signs():
    figure, axes = chart()
    axes.plot([0, 1], [52, 8])
    axes.invert_yaxis()
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)


def test_a_multiplier_that_was_read_with_the_top_label_still_counts():
    figure, axes = chart()
    axes.plot([0, 1], [1.8e-4, 2.8e-4])
    axes.set_ylim(1.8e-4, 2.8e-4)
    axes.ticklabel_format(axis="y", scilimits=(0, 0), useMathText=True)
    picture = picture_of(figure)
    text = read_text(picture, ENGINE)
    label, note = (next(word for word in text.words if part in word.text) for part in ("2.8", "10"))
    glued = Word("2.8 ×10-4", label.box.union(note.box), label.height, 12)
    words = (glued, *(word for word in text.words if word not in (label, note)))
    (panel,) = find_panels(picture, replace(text, words=words), Hints(), ENGINE)
    assert_calibrated(panel, axes)


def test_exponents_whose_points_were_lost():
    places, texts = np.arange(50.0, 400, 70), ["10^-20", "10^-15", "10^-10", "10^-05", "10^00"]
    labels = [
        Word(text, Box(x - 15, 100, x + 15, 110), 10, confidence=0.95) for text, x in zip(texts, places, strict=True)
    ]
    axis, _ = read_scale(Ticks("x", labels, Match(places, np.ones(5, bool)), 10, (30, 350)), True)
    assert axis.scale.values == pytest.approx((0.01, 1))


@pytest.mark.parametrize("align", ["right", "center"])
@pytest.mark.parametrize("angle", [20, 30, 45, 60, 90])
def test_short_turned_numbers(angle, align):
    figure, axes = chart()
    axes.plot([6, 60], [1, 3])
    axes.set_xticks(range(10, 61, 10), list(map(str, range(10, 61, 10))), rotation=angle, ha=align)
    assert_calibrated(*panels_of(figure), axes)


def test_turned_labels_down_the_side_that_were_all_missed():
    figure, axes = chart()
    axes.plot([0, 1], [1000, 4000])
    axes.set_yticks(range(1000, 4001, 1000), list(map(str, range(1000, 4001, 1000))), rotation=90, va="center")
    picture = picture_of(figure)
    text = read_text(picture, ENGINE)
    words = tuple(word for word in text.words if not word.angle)
    (panel,) = find_panels(picture, replace(text, words=words), Hints(), ENGINE)
    assert_calibrated(panel, axes)


def test_the_dots_of_a_dotted_axis_are_no_ticks():
    labels = 65.5 + 43 * np.arange(10.0)
    dots = np.arange(0.5, 480, 8.1).round() + 0.5
    nearest = dots[np.abs(labels[:, None] - dots).argmin(axis=1)]
    nearest[0] += 8
    line = line_through_marks(np.arange(10.0), nearest, labels, dots, 13.5)
    assert line is None or line.slope == pytest.approx(43, abs=0.2)


def test_a_left_axis_with_few_labels_and_no_marks_beside_a_fuller_right_one():
    figure, axes = chart()
    axes.plot([0, 150], [1060000, 940000])
    axes.set_yticks([960000, 1000000, 1040000], ["960000", "1000000", "1040000"])
    twin = axes.twinx()
    twin.plot([0, 150], [39, 36.5], "C1")
    axes.tick_params("y", length=0, pad=8)
    assert len(panels_of(figure)) == 2


@pytest.mark.parametrize("align", ["left", "right"])
def test_labels_that_start_or_end_at_their_marks(align):
    figure, axes = chart()
    axes.plot([0, 200], [1, 3])
    axes.set_xticks(range(0, 201, 50), list(map(str, range(0, 201, 50))), ha=align)
    assert_calibrated(*panels_of(figure), axes)


def test_a_label_with_no_mark_that_comes_near_the_frame_stays_where_it_is():
    figure, axes = chart()
    axes.plot([0, 200], [6, 31])
    axes.set_ylim(4.5, 33)
    axes.tick_params(length=0)
    assert_calibrated(*panels_of(figure), axes)


def test_powers_of_two_are_no_slanted_numbers():
    figure, axes = chart()
    axes.plot([2, 100], [20, 100])
    axes.set_xscale("log", base=2)
    assert_calibrated(*panels_of(figure), axes)


@pytest.mark.parametrize(("texts", "confidence"), [(["10^00", "10^05", "10^10"], 1), (["10^-05", "10^-04"], 0.95)])
def test_exponents_that_are_padded_with_a_nought_get_no_point(texts, confidence):
    labels = [Word(text, Box(0, 0, 30, 10), 10, confidence=confidence) for text in texts]
    assert [word.text for word in in_one_form(labels)] == texts


@pytest.mark.parametrize("paired", [1.0, 0.6])
def test_minor_ticks_tell_which_marks_the_labels_of_a_log_axis_belong_to(paired):
    decades = np.arange(4.0)
    marks = np.sort(np.round(80 + 69 * np.log10(np.outer(10 ** decades[:-1], range(1, 10)).ravel())))
    by_marks, by_labels = (robust_line(decades, 80 + 69 * decades + shift) for shift in (69 * np.log10(paired), 2))
    line = line_through_minors(by_marks, by_labels, marks, 10)
    assert (line.origin, line.slope) == pytest.approx((80, 69), abs=0.3)


@pytest.mark.parametrize("note", ["10 5", "4.0 ×10^5SVRG"])
def test_a_multiplier_that_is_read_apart_or_with_its_neighbours(note):
    figure, axes = chart()
    axes.plot([0, 4], [0, 4])
    axes.set(ylim=(0, 4), yticks=range(4), title=" ")
    text = read_text(picture := picture_of(figure), ENGINE)
    left, top = pixel_of(axes, axes.get_xlim()[0], 4)
    word = Word(note, Box(left - 5, top - 14, left + 40, top + 2), text.height)
    (panel,) = find_panels(picture, replace(text, words=(*text.words, word)), Hints(), ENGINE)
    assert panel.up.scale.to_value(top) == pytest.approx(4e5, rel=0.01)


def test_one_slanted_label():
    figure, axes = chart()
    axes.bar(["Control group"], [4])
    axes.set_xlim(-1, 1)
    axes.tick_params(axis="x", rotation=35)
    (panel,) = panels_in(pdf_picture_of(figure))
    assert [tick.text for tick in panel.across.ticks] == ["Control group"]


def test_the_left_axis_is_the_first_though_the_right_has_more_labels():
    figure, axes = chart()
    axes.plot([0, 10], [2, 4])
    axes.set(ylim=(0, 9), yticks=[3, 5, 7], ylabel="Loss")
    axes.tick_params(axis="y", length=0)
    axes.spines[:].set_visible(False)
    twin = axes.twinx()
    twin.spines[["left", "top"]].set_visible(False)
    twin.plot([0, 10], [380, 330], "C3")
    twin.set(ylim=(300, 400), yticks=range(300, 401, 10), ylabel="Error")
    first, second = panels_of(figure)
    assert (first.up.label, second.up.label) == ("Loss", "Error")
    assert_calibrated(first, axes)
