"""From working pixels to the marks and the colour of a series."""

import numpy as np
from numpy.typing import ArrayLike

from plotlift.model.geometry import Colour
from plotlift.model.series import Mark
from plotlift.stages.series.prompted.view import Floats, View

LINE_SIGMA, POINT_SIGMA, HIDDEN_SIGMA = 0.25, 0.65, 1.8  # pixels; set so that 95% lie within the stated uncertainty


def to_marks(
    view: View, points: Floats, sigma: float, hidden: ArrayLike = False, segments: ArrayLike = 1
) -> tuple[Mark, ...]:
    columns = np.broadcast_arrays(
        *view.to_picture(points).T,
        np.where(hidden, HIDDEN_SIGMA, sigma) / min(view.scale, 1),
        np.where(hidden, "hidden", "seen"),
        segments,
    )
    return tuple(map(Mark, *(column.tolist() for column in columns)))


def colour_at(view: View, places: Floats, darkest: float = 60) -> Colour:
    """The usual colour of the darkest pixel in each group. Only the `darkest` percent count, for a line has gaps."""
    x, y = places.astype(int).clip(0, np.subtract(view.pixels.shape[1::-1], 1)).transpose(2, 0, 1)
    colours = view.pixels[y, x]
    colours = colours[np.arange(len(colours)), colours.sum(2).argmin(1)]
    usual = np.median(colours[colours.sum(1) <= np.percentile(colours.sum(1), darkest)], axis=0)
    red, green, blue = (round(level) for level in view.on_light(usual))
    return red, green, blue
