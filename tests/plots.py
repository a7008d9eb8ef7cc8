"""Small matplotlib charts, and their panels as the text and axes stages read them."""

import io
from dataclasses import replace

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.stages.axes import find_panels
from plotlift.stages.legend import read_keys
from plotlift.stages.load import load
from plotlift.stages.series import read_plots
from plotlift.stages.text import open_engine, read_text

ENGINE = open_engine("ppocr")
TOLERANCE = 0.005  # of the axis span


def chart(rows=1, columns=1, size=(4.2, 3.0), **options):
    figure = Figure(size, dpi=110, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, figure.subplots(rows, columns, **options)


def picture_of(figure, jpeg=False):
    figure.canvas.draw()
    image = Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")
    if jpeg:
        image.save(file := io.BytesIO(), "JPEG", quality=75)
        image = Image.open(file)
    return Picture(np.array(image))


def pdf_picture_of(figure):
    figure.savefig(file := io.BytesIO(), format="pdf")
    return next(load(file.getvalue()))


def panels_without(figure, missed):
    """As if the text stage had not seen a word."""
    text = read_text(picture := picture_of(figure), ENGINE)
    words = tuple(word for word in text.words if word.text != missed)
    return find_panels(picture, replace(text, words=words), Hints(), ENGINE)


def panels_in(picture, hints=None):
    return find_panels(picture, read_text(picture, ENGINE), hints or Hints(), ENGINE)


def plots_in(picture):
    text = read_text(picture, ENGINE)
    panels = find_panels(picture, text, Hints(), ENGINE)
    return read_plots(picture, text, panels, read_keys(picture, text, panels, ENGINE), Hints(), ENGINE)


def panels_of(figure, hints=None):
    return panels_in(picture_of(figure), hints)


def pixel_of(axes, x, y):
    across, up = axes.transData.transform((x, y))
    return float(across), float(round(axes.figure.bbox.height) - up)


def error(axis, axes, direction, zoom=1.0):
    """The worst error of a scale over its axis, as a share of the span."""
    drawn = axes.xaxis if direction == "x" else axes.yaxis
    frame, shares = axes.bbox, np.array([0.05, 0.5, 0.95])
    if direction == "x":
        pixels = frame.x0 + shares * frame.width
    else:
        pixels = axes.figure.bbox.height - frame.y0 - shares * frame.height
    straight = drawn.get_transform().transform
    low, high = straight(np.array(drawn.get_view_interval()))
    return np.abs((straight(axis.scale.to_value(pixels * zoom)) - low) / (high - low) - shares).max()


def assert_calibrated(panel, axes, directions="xy"):
    for direction in directions:
        axis = panel.across if direction == "x" else panel.up
        assert axis.scale is not None, panel.doubts
        assert error(axis, axes, direction) < TOLERANCE, [tick.text for tick in axis.ticks]


def texts(axis):
    return [tick.text for tick in axis.ticks]
