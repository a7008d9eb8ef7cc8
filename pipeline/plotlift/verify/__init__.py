"""Gives a reading its status."""

from dataclasses import replace

from plotlift.model.doubt import Doubt
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.text import Text
from plotlift.values.status import reasons


def verify(picture: Picture, text: Text, reading: Reading) -> Reading:
    if not reading.plots:
        return replace(reading, status="not-a-chart", doubts=(Doubt("no pair of axes was found"),))
    empty = (Doubt("no series was found"),)
    plots = tuple(plot if plot.series else replace(plot, doubts=plot.doubts + empty) for plot in reading.plots)
    reading = replace(reading, plots=plots, status="review")
    return reading if reasons(reading) else replace(reading, status="ok")
