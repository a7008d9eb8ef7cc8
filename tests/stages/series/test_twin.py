import numpy as np
import pytest

from plotlift.model.axes import Axis, Panel
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Mark, Plot, Series, Style
from plotlift.stages.series.twin import split_twin

AREA = Box(0, 0, 300, 200)
RED, BLUE = (220, 30, 30), (30, 60, 200)
PLAIN = Axis(), Axis()


def split(names, axes, annotations=()):
    """A red series, then a blue one."""
    first, second = Panel(AREA, Axis(), axes[0]), Panel(AREA, Axis(), axes[1], second=True)
    series = tuple(
        Series("line", (Mark(100, y), Mark(200, y)), Style(colour), name)
        for name, colour, y in zip(names, (RED, BLUE), (50, 150), strict=True)
    )
    scene = Scene(Picture(np.zeros((1, 1, 3), np.uint8)), first, 10)
    return [plot.series for plot in split_twin(scene, Plot(first, series, annotations), second)]


@pytest.mark.parametrize(
    ("names", "axes", "annotations"),
    [
        (("", ""), (Axis(colour=BLUE), Axis(colour=RED)), ()),
        (("Accuracy", "Training loss"), (Axis(label="Loss"), Axis(label="Accuracy (%)")), ()),
        (("Price (right)", "Volume"), PLAIN, ()),
        (("", ""), PLAIN, (Annotation("arrow", "", (205, 55), (240, 55)),)),
    ],
    ids=["colour", "label", "side word", "arrow"],
)
def test_each_clue_sends_the_red_series_to_the_second_axis(names, axes, annotations):
    (left,), (right,) = split(names, axes, annotations)
    assert (left.style.colour, right.style.colour) == (BLUE, RED)
    assert not left.doubts and not right.doubts


def test_without_a_clue_both_are_doubted():
    (left,), (right,) = split(("A", "B"), PLAIN)
    assert left.doubts and right.doubts


def test_a_coloured_axis_takes_only_the_series_nearest_to_its_colour():
    first, second = Panel(AREA, Axis(), Axis()), Panel(AREA, Axis(), Axis(colour=(222, 107, 58)), second=True)
    series = tuple(Series("line", (Mark(100, 50),), Style(colour)) for colour in ((182, 182, 0), (212, 59, 0)))
    scene = Scene(Picture(np.zeros((1, 1, 3), np.uint8)), first, 10)
    left, right = split_twin(scene, Plot(first, series), second)
    assert (left.series, right.series) == (series[:1], series[1:])
