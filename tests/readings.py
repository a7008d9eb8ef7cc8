"""Small readings built by hand, for the stages after `series`."""

import numpy as np

from plotlift.batch.stored import write_top_files
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Mark, Plot, Series
from plotlift.output.files import figure_files
from plotlift.output.folder import OutputFolder
from plotlift.output.record import Record
from plotlift.output.tables import COLUMNS, tables_of


def numeric_axis(values, pixels, kind="linear", label="", sigma=0.0):
    ticks = tuple(Tick(pixel, f"{value:g}", value) for pixel, value in zip(pixels, values, strict=True))
    return Axis(Scale(kind, (pixels[0], pixels[-1]), (values[0], values[-1]), sigma), ticks, label)


def category_axis(texts, label=""):
    """Ticks at pixels 100, 200, ..."""
    ticks = tuple(Tick(100.0 * i, text, float(text) if text.isdigit() else None) for i, text in enumerate(texts, 1))
    return Axis(Scale("category", (100.0, 200.0), (0.0, 1.0)), ticks, label)


ACROSS = numeric_axis((0.0, 1.0, 2.0, 3.0), (100.0, 200.0, 300.0, 400.0), label="time")
UP = numeric_axis((30.0, 0.0), (50.0, 350.0), label="height")


def series_at(*points, kind="points", **fields):
    return Series(kind, tuple(point if isinstance(point, Mark) else Mark(*point) for point in points), **fields)


def plot_of(*series, across=ACROSS, up=UP, **fields):
    return Plot(Panel(Box(50, 50, 450, 350), across, up), series, **fields)


def record_of(*plots, figure="fig", status="ok", **fields):
    return Record(
        figure=figure, source=f"{figure}.png", reading=Reading((500, 400), 10.0, plots, status=status, **fields)
    )


def write_results(out, *records):
    """An output folder, as a run would leave it for blank pictures."""
    with OutputFolder(out) as folder:
        for record in records:
            folder.save(figure_files(record, np.full((400, 500, 3), 255, np.uint8)))
        write_top_files(folder, [record.figure for record in records])


def table_of(record, name):
    """As dicts of the values themselves, before they are written as text."""
    return [dict(zip(COLUMNS[name], row, strict=True)) for row in tables_of(record)[name]]
