"""A drawn chart, read through every stage as a picture."""

import io

import pytest
from matplotlib.figure import Figure

from plotlift.model.hints import Hints
from plotlift.model.status import reasons
from plotlift.stages.load import load
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from plotlift.stages.values import rows_of

GROUPS = ["Sham", "Low", "High"]


class Read:
    def __init__(self, draw, form="png", size=(5, 3.6), **axes):
        figure, saved = Figure(size, dpi=110, layout="constrained"), io.BytesIO()
        draw(figure.add_subplot(**axes))
        figure.savefig(saved, format=form)
        self.reading = read_figure(next(load(saved.getvalue())), Hints(), open_engine())
        self.series = [series for plot in self.reading.plots for series in plot.series]
        self.reasons = "; ".join(reasons(self.reading))

    def column(self, series, name):
        (plot,) = self.reading.plots
        return [getattr(row, name) for row in rows_of(plot, series, self.reading.turn)]

    def values(self):
        """By series, and then by category."""
        return {s.name: dict(zip(self.column(s, "x_text"), self.column(s, "y"), strict=True)) for s in self.series}


def near(names, values, tolerance):
    return pytest.approx(dict(zip(names, values, strict=True)), abs=tolerance)
