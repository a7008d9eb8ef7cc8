"""The bars that a drawing stands for."""

from dataclasses import replace

import cv2
import numpy as np

from plotlift.model.series import Series, Style
from plotlift.stages.series.prompted.bars import Bars
from plotlift.stages.series.prompted.marks import POINT_SIGMA, colour_at, to_marks
from plotlift.stages.series.prompted.view import Drawn, Floats, View, places_of

ON_BAR = 6.0  # pixels from a foot to the end of the bar beneath
COLOUR_SAMPLES = 500


def as_bars(view: View, drawn: Drawn, bars: Bars, beneath: Floats) -> Series:
    """`beneath` are the ends of other series' bars, on which these may stand."""
    marks = list(to_marks(view, bars.levels, POINT_SIGMA))
    feet = bars.moved(np.where(bars.after > bars.before, bars.after, -bars.before))
    reach = np.where(np.eye(2)[bars.along], ON_BAR, bars.width / 2)
    for index, foot in enumerate(feet):
        if len(joints := beneath[(np.abs(beneath - foot) < reach).all(1)]):
            base = view.to_picture(joints[np.abs(joints - foot).sum(1).argmin()])[bars.along]
            marks[index] = replace(marks[index], base=float(base))
    fill = cv2.blur(drawn.bar, (3, 3))
    inside = places_of(fill >= 0.9 * fill.max(), 2)
    inside = inside[:: 1 + len(inside) // COLOUR_SAMPLES]
    style = Style(colour_at(view, inside[:, None], 100), size=bars.width / view.scale)
    return Series("bars", tuple(marks), style, drawn.name, sideways=bars.along == 0)
