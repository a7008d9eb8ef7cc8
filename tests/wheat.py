"""One small chart with known points, for the tests of the ways in."""

from functools import cache
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

POINTS = [(1, 20), (2, 45), (3, 35), (4, 70)]
TOLERANCE = [0.04, 0.8]  # a hundredth of each axis


def drawing(name="wheat", panels=1):
    figure = Figure((3.6 * panels, 2.6), layout="constrained")
    for number, axes in enumerate(figure.subplots(1, panels, squeeze=False).flat, 1):
        axes.plot(*zip(*POINTS, strict=True), "o", label=name if number == panels else "barley")
        axes.set(xlim=(0.5, 4.5), ylim=(0, 80), xlabel="week", ylabel="height")
        axes.legend(loc="upper left")
    return figure


@cache
def chart_file(form="pdf", dpi=120, **options):
    """A PDF is read several times as fast as a picture."""
    drawing(**options).savefig(file := BytesIO(), format=form, dpi=dpi)
    return file.getvalue()


def chart(dpi=120):
    return Image.open(BytesIO(chart_file("png", dpi))).convert("RGB")


def assert_is_the_chart(table):
    assert set(zip(table.series_name, table.x_label, table.y_label, strict=True)) == {("wheat", "week", "height")}
    assert len(table) == len(POINTS)
    assert (np.abs(table[["x", "y"]].to_numpy() - POINTS) <= TOLERANCE).all()
