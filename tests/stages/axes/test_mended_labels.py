"""Tick labels that the text stage read poorly, given to the axes stage as such."""

from dataclasses import replace

import numpy as np
import pytest

from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.text import Word
from plotlift.stages.axes import find_panels
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.scales import read_scale
from plotlift.stages.axes.ticks import Ticks
from plotlift.stages.text import read_text
from plots import ENGINE, assert_calibrated, chart, panels_of, picture_of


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
