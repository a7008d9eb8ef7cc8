import numpy as np
import pytest

from plotlift.hints import blank_ignored, straighten_hints
from plotlift.model.axes import Turn
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints, ScaleHint, SeriesHint, TickHint
from plotlift.model.picture import Path, Picture
from plotlift.model.text import Word

REGION = Box(20, 20, 40, 40)


def path_through(*points, **fields):
    return Path((np.array(points, float),), Box.around(points), **fields)


def test_hints_follow_the_picture_when_it_is_straightened():
    turn = Turn(2.0, (250, 200))
    a, b = (tuple(turn.to_picture(point)) for point in ((50, 60), (450, 350)))
    given = Hints((Box(*a, *b),), (TickHint("x", b, "1"),), (ScaleHint("x", "log"),), (SeriesHint(through=(a,)),))
    straight = straighten_hints(given, turn)
    assert straight.ticks[0].at == pytest.approx((450, 350))
    assert straight.series[0].through[0] == pytest.approx((50, 60))
    assert (straight.plot_areas[0].left, straight.plot_areas[0].bottom) == pytest.approx((50, 350))
    assert straight.scales == given.scales


def test_an_ignored_region_takes_the_colour_around_it():
    pixels = np.full((60, 60, 3), 230, np.uint8)
    pixels[22:38, 22:38] = pixels[30] = 0
    blanked = blank_ignored(Picture(pixels), [REGION, Box(100, 100, 120, 120)]).pixels
    assert (blanked[REGION.slices] == 230).all()
    assert (blanked[30, :20] == 0).all() and (pixels[30] == 0).all()


def test_words_and_paths_in_an_ignored_region_go():
    words = Word("in", Box(25, 25, 35, 30), 5), Word("out", Box(45, 25, 55, 30), 5)
    marker = path_through((28, 28), (32, 28), (30, 32), (28, 28), fill=(0, 0, 0))
    frame = path_through((30, 30), (55, 30), (55, 55), (30, 55), (30, 30))
    line = path_through((0, 30), (10, 30), (30, 30), (50, 30), (59, 30))
    blanked = blank_ignored(Picture(np.zeros((60, 60, 3), np.uint8), words, (marker, frame, line)), [REGION])
    assert [word.text for word in blanked.words] == ["out"]
    assert [[piece[:, 0].tolist() for piece in path.pieces] for path in blanked.paths] == [
        [[30, 55, 55, 30, 30]],
        [[0, 10], [50, 59]],
    ]
