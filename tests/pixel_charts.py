"""Charts read by the pixel reader alone: their axes and legend boxes come from the program that drew them."""

import io

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from plotlift.model.axes import Axis, Panel, Tick
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.stages.series import read_from_pixels

WIDTH, HEIGHT, TEXT_HEIGHT = 560, 400, 10.0


class Chart:
    """Both axes run from 0 to 10."""

    def __init__(self):
        self.figure = Figure((WIDTH / 100, HEIGHT / 100), dpi=100)
        self.axes = self.figure.add_axes((0.08, 0.08, 0.66, 0.88), xlim=(0, 10), ylim=(0, 10))

    def to_pixels(self, x, y):
        return self.axes.transData.transform(np.column_stack([x, y])) * (1, -1) + (0, HEIGHT)

    def to_data(self, x, y):
        return self.axes.transData.inverted().transform(np.column_stack([x, HEIGHT - np.array(y, float)])).T

    def points(self, series):
        return self.to_data([mark.x for mark in series.marks], [mark.y for mark in series.marks])

    def spread(self, series):
        x = [mark.x for mark in series.marks]
        return [self.to_data(x, [getattr(mark, end) for mark in series.marks])[1] for end in ("bottom", "top")]

    def read(self, **options):
        return read_from_pixels(self.scene(**options))

    def scene(self, jpeg=False, hints=()):
        key = self.axes.legend(loc=(1.03, 0.3), frameon=False) if self.axes.get_legend_handles_labels()[0] else None
        saved = io.BytesIO()
        self.figure.savefig(saved, format="jpg" if jpeg else "png")
        pixels = np.asarray(Image.open(saved).convert("RGB"))
        ticks = self.to_pixels(range(0, 11, 2), range(0, 11, 2)).T
        axes = (Axis(ticks=tuple(Tick(place, "", None) for place in sorted(places))) for places in ticks)
        panel = Panel(_box(self.axes), *axes)
        entries = tuple(_entry(text, pixels) for text in key.get_texts()) if key else ()
        legends = (Legend(entries, _box(key), (panel.box,)),) if key else ()
        return Scene(Picture(pixels), panel, TEXT_HEIGHT, legends, hints=tuple(hints))

    def misses(self, series, x, y):
        """The height by which a traced line misses a curve, at each of the curve's points."""
        found_x, found_y = self.points(series)
        return np.abs(np.interp(x, found_x, found_y) - y)


def _box(artist):
    left, bottom, right, top = artist.get_window_extent().extents
    return Box(left, HEIGHT - top, right, HEIGHT - bottom)


def _entry(text, pixels):
    box = _box(text)
    rows, columns = Box(box.left - 4.4 * TEXT_HEIGHT, box.top - 2, box.left - 4, box.bottom + 2).slices
    ink = np.argwhere(pixels[rows, columns].min(axis=2) < 200)[:, ::-1] + (columns.start, rows.start)
    return Entry(text.get_text(), box, Box.around([ink.min(axis=0), ink.max(axis=0) + 1]))


def by_name(plot):
    return {series.name: series for series in plot.series}
