import cv2
import numpy as np
import pytest
from PIL import Image

import plotlift
from pdfs import only_picture, saved
from plotlift.model.axes import Turn
from plotlift.model.picture import Picture
from plotlift.stages.axes import straighten

X, Y = np.array([1, 3, 5, 7, 9.0]), np.array([2, 7, 4, 8, 5.0])
PLACES = np.dstack(np.meshgrid(np.arange(560.0), np.arange(440.0))).astype(np.float32)


def flat_chart(grid=False, frame=True, more=lambda axes: None):
    def draw(axes):
        axes.plot(X, Y, "o", color="firebrick")
        axes.set(xlim=(0, 10), ylim=(0, 10))
        axes.grid(grid)
        axes.spines[["top", "right"]].set_visible(frame)
        more(axes)

    return np.pad(only_picture(saved(draw, "png")).pixels, ((60, 60), (60, 60), (0, 0)), constant_values=255)


def seen_from(places, pixels):
    """Each pixel shows the flat chart at its place."""
    return cv2.remap(pixels, places.astype(np.float32), None, cv2.INTER_CUBIC, borderValue=(255, 255, 255))


def in_perspective(across, down):
    offsets = PLACES - (280, 220)
    return offsets / (1 + offsets @ (across, down))[..., None] + (280, 220)


def curled(direction):
    places = PLACES.copy()
    places[..., direction] += 22 * (1 - PLACES[..., 1 - direction] / 560) ** 3
    return places


def tilted(degrees):
    return Turn(degrees, (280, 220)).to_straight(PLACES)


@pytest.mark.parametrize(
    ("places", "look"),
    [
        (tilted(-9), {"frame": False}),
        (in_perspective(0, 4e-4), {}),
        (Turn(4, (280, 220)).to_straight(in_perspective(-3e-4, 2e-4)), {"grid": True, "frame": False}),
        (curled(1), {"frame": False}),
        (curled(0), {"grid": True}),
    ],
    ids=["tilted", "from below", "askew, with a grid for a frame", "spine at the left", "spine at the top"],
)
def test_a_photo_is_read_as_the_flat_chart(places, look):
    pixels = seen_from(places, flat_chart(**look))
    table = plotlift.digitize(pixels).table
    assert table[["x", "y"]].to_numpy() == pytest.approx(np.c_[X, Y], abs=0.05)
    under_points = pixels[table.pixel_y.astype(int), table.pixel_x.astype(int)]
    assert np.abs(under_points - np.array([178, 34, 34])).max() < 10


def test_a_straight_series_is_not_taken_for_the_top_of_the_frame():
    pixels = flat_chart(frame=False, more=lambda axes: axes.plot([0, 10], [8, 9], "k"))
    scan = Image.fromarray(pixels).rotate(2, Image.Resampling.BICUBIC, fillcolor="white")
    _, turn = straighten(Picture(np.array(scan)))
    assert (turn.degrees, turn.projection) == (pytest.approx(2, abs=0.05), ())


def test_curves_from_the_corner_do_not_bend_a_flat_chart():
    x = np.linspace(0, 10)
    picture = Picture(flat_chart(more=lambda axes: axes.plot(x, x**2 / 60, "k", x**2 / 60, x, "k")))
    assert straighten(picture)[0] is picture


def test_a_turn_goes_both_ways():
    knots = (0, 0), (100, 3), (300, -2)
    turn = Turn(3, (50, 50), projection=(1, 0.1, 5, 0, 0.9, 2, 1e-4, -2e-4, 1), bend_x=knots, bend_y=knots)
    assert turn.to_straight(turn.to_picture(PLACES[::50, ::50])) == pytest.approx(PLACES[::50, ::50], abs=1e-6)
