from dataclasses import replace

import cv2
import numpy as np
import pytest

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.legend import ColourBar
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Mark, Plot, Series, Style
from plotlift.model.text import Word
from plotlift.stages.axes.roles import judge_words, likeliest_roles
from plotlift.stages.axes.roles.layout import frames_of, make_layout
from plotlift.stages.series.labels import apply_labels
from plots import chart, pdf_picture_of, plots_in
from readings import ACROSS, UP

PANEL = Panel(Box(100, 50, 400, 350), ACROSS, UP)
RED, BLUE, BLACK = (220, 30, 30), (30, 60, 200), (0, 0, 0)


def level(y, colour=BLACK):
    return Series("line", (Mark(100, y), Mark(400, y)), Style(colour, dash="solid"))


def word(text, left, middle, colour=BLACK):
    return Word(text, Box(left, middle - 5, left + 7 * len(text), middle + 5), 10, colour=colour)


def labelled(series, words, annotations=(), strokes=(), panel=PANEL, **fields):
    pixels = np.full((400, 500, 3), 255, np.uint8)
    cv2.polylines(pixels, [np.array(stroke) for stroke in strokes], False, BLACK)
    scene = Scene(Picture(pixels), panel, 10, words=tuple(words), **fields)
    return apply_labels(scene, Plot(PANEL, tuple(series), tuple(annotations)))


def names(plot):
    return [series.name for series in plot.series]


def test_black_labels_name_the_nearest_curves_also_from_outside():
    plot = labelled([level(100), level(200)], [word("Low", 405, 200), word("High", 200, 90), word("n = 12", 300, 320)])
    assert names(plot) == ["High", "Low"]
    assert [(each.kind, each.text) for each in plot.annotations] == [("text", "n = 12")]


def test_colour_outweighs_nearness():
    plot = labelled([level(100, RED), level(200, BLUE)], [word("Cold", 200, 110, (90, 110, 215))])
    assert names(plot) == ["", "Cold"]


def test_label_between_two_curves_is_doubted():
    plot = labelled([level(100), level(131)], [word("Which", 200, 115)])
    assert [len(series.doubts) for series in plot.series] == [1, 0]


def test_leader_names_the_curve_that_it_points_at():
    leader = Annotation("arrow", "", (200, 120), (220, 198))
    plot = labelled([level(100), level(200)], [word("Far", 190, 112)], [leader])
    assert (names(plot), plot.annotations) == (["", "Far"], ())


def test_text_on_a_drawn_line_belongs_to_it():
    line = Annotation("line", "", (150, 120), (300, 120))
    plot = labelled([level(100), level(200)], [word("41% fewer", 190, 112)], [line])
    assert names(plot) == ["", ""]
    assert [each.text for each in plot.annotations] == ["41% fewer"]


def test_labels_of_single_points():
    dots = Series("points", (Mark(150, 100), Mark(250, 200), Mark(350, 300)), Style(marker="circle", size=6))
    (series,) = labelled([dots], [word("Oslo", 157, 100), word("Rome", 236, 188)]).series
    assert (series.name, [mark.label for mark in series.marks]) == ("", ["Oslo", "Rome", ""])


def test_colour_bar_names_by_value():
    ramp = ColourBar(Box(420, 50, 440, 350), (RED, (125, 45, 115), BLUE), (0.0, 0.25, 0.5), (PANEL.box,))
    assert names(labelled([level(100, BLUE), level(200, (0, 200, 0))], [], colour_bars=(ramp,))) == ["0.5", ""]


def test_leader_in_the_pixels_is_followed_across_another_curve():
    strokes = [[(100, 130), (400, 130)], [(100, 170), (400, 170)], [(205, 120), (225, 150), (232, 169)]]
    plot = labelled([level(130), level(170)], [word("Far", 185, 112)], strokes=strokes)
    assert names(plot) == ["", "Far"]


def test_leader_that_was_read_as_a_series():
    leader = Series("line", (Mark(205, 120), Mark(235, 168)), Style(dash="solid"))
    plot = labelled([level(100), level(170), leader], [word("Far", 185, 114)])
    assert (names(plot), plot.annotations) == (["", "Far"], ())


def test_labels_spread_out_after_crowded_ends_keep_their_order():
    words = [word("Chad", 405, 88), word("Mali", 405, 104), word("Togo", 405, 120)]
    assert names(labelled([level(110), level(113), level(116)], words)) == ["Chad", "Mali", "Togo"]


def test_marker_read_as_a_letter_names_nothing():
    dots = Series("points", (Mark(150, 100), Mark(250, 100)), Style(BLUE, "circle", "solid", size=6))
    assert names(labelled([dots, level(300)], [word("o", 147, 100, BLUE), word("Dye", 265, 100)])) == ["Dye", ""]


def test_name_among_printed_values():
    dots = Series("points", (Mark(150, 100), Mark(250, 100), Mark(350, 100)), Style(BLACK, "circle", "solid", size=6))
    words = [word("6.1", 140, 88), word("6.2", 240, 88), word("6.3", 340, 88), word("Urban", 362, 101)]
    named, _ = labelled([dots, level(300)], words).series
    assert (named.name, [mark.label for mark in named.marks]) == ("Urban", ["6.1", "6.2", "6.3"])


def test_labelled_points_that_share_a_colour_among_points_that_do_not():
    groups = [[(150, 100)], [(200, 150)], [(250, 200)], [(300, 250), (150, 300)]]
    series = [Series("points", tuple(Mark(*at) for at in group), Style(marker="circle", size=6)) for group in groups]
    cities = ["Oslo", "Rome", "Bern", "Riga", "Kyiv"]
    words = [word(city, x + 8, y) for city, (x, y) in zip(cities, sum(groups, []), strict=True)]
    assert names(labelled(series, words)) == cities


def test_a_word_names_a_curve_that_also_has_a_number():
    words = [word("Oak", 150, 88), word("63°C", 330, 90), word("Ash", 150, 245), word("88°C", 330, 190)]
    assert names(labelled([level(100), level(200)], words)) == ["Oak", "Ash"]


def test_the_result_of_a_test_names_nothing():
    assert names(labelled([level(100), level(200)], [word("n.s.", 150, 90), word("P < 0.05", 150, 190)])) == ["", ""]


def test_a_statistic_by_one_of_several_curves_names_nothing():
    words = [word("R^2 = 0.31", 150, 90)]
    layout = make_layout(np.full((400, 500, 3), 255, np.uint8), words, frames_of([PANEL]), 10)
    (roles,) = likeliest_roles(layout, judge_words(layout))
    plot = labelled([level(100), level(200), level(300)], words, panel=replace(PANEL, roles=tuple(roles)))
    assert (names(plot), [each.text for each in plot.annotations]) == (["", "", ""], ["R^2 = 0.31"])


def test_a_coloured_name_goes_on_in_lines_that_start_with_a_plus():
    words = [word(text, 150, y, RED) for text, y in (("resin", 250), ("+ salt", 275), ("+ water", 300))]
    assert names(labelled([level(100, RED), level(200, BLUE)], words)) == ["resin + salt + water", ""]


def test_coloured_names_with_leaders_after_the_curves_are_no_legend():
    figure, axes = chart(size=(5.5, 3.2))
    ends = {"Alder": (9, 9.6), "Birch": (8.6, 8.6), "Cedar": (8.2, 7.6), "Maple": (2, 2)}
    for number, (name, (end, label)) in enumerate(ends.items()):
        axes.plot([0, 5, 10], [number, end / 2, end], f"C{number}")
        axes.plot([10.1, 10.5, 11], [end, label, label], "0.6", lw=0.6, clip_on=False)
        axes.text(11.1, label, name, color=f"C{number}", va="center")
    axes.set(xlim=(0, 10), ylim=(0, 10))
    (plot,) = plots_in(pdf_picture_of(figure))
    found = {series.name: float(plot.panel.up.scale.to_value(series.marks[-1].y)) for series in plot.series}
    assert found == pytest.approx({name: end for name, (end, _) in ends.items()}, abs=0.02)
