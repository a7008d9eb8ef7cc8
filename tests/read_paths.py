"""A drawn chart, read through every stage as a PDF."""

import numpy as np
import pytest

from pdfs import only_picture, saved
from plotlift.model.hints import Hints
from plotlift.model.status import reasons
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from plotlift.stages.values import rows_of

GROUPS = ["Sham", "Low", "High"]
SAMPLES = [np.random.default_rng(seed).normal(5 + seed, 1, 12) for seed in range(3)]


class Read:
    def __init__(self, draw):
        self.reading = read_figure(only_picture(saved(draw)), Hints(), open_engine())
        (self.plot,) = self.reading.plots
        self.series, self.reasons = self.plot.series, reasons(self.reading)

    def column(self, series, name):
        return [getattr(row, name) for row in rows_of(self.plot, series, self.reading.turn)]

    def only(self, **traits):
        (series,) = [each for each in self.series if all(getattr(each, k) == v for k, v in traits.items())]
        return series


def near(values, tolerance=5e-3):
    return pytest.approx(list(values), abs=tolerance)
