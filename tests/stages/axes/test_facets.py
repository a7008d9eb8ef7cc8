"""Facets as ggplot2 lays them out: close together, with strips at the top and the right."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from plotlift.model.hints import Hints
from plotlift.stages.load import load
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from plotlift.stages.values import rows_of

X = np.arange(1, 8)


def values(row, column):
    return 10 + 5 * row + X * (1 + column)


def strip(axes, name, corner, size, angle):
    axes.add_artist(Rectangle(corner, *size, transform=axes.transAxes, clip_on=False, fc="0.85"))
    middle = np.add(corner, np.divide(size, 2))
    axes.text(*middle, name, transform=axes.transAxes, ha="center", va="center", rotation=angle)


def facets(is_grey, form):
    figure = Figure((6.5, 4.5), dpi=120)
    spacing = {"wspace": 0.03, "hspace": 0.04, "right": 0.93, "top": 0.92}
    for (row, column), axes in np.ndenumerate(figure.subplots(2, 2, sharex=True, sharey=True, gridspec_kw=spacing)):
        axes.plot(X, values(row, column), "ko", ms=4)
        axes.set(facecolor="0.92" if is_grey else "w", xlim=(0.3, 7.7))
        axes.grid(color="w" if is_grey else "none")
        axes.tick_params(left=column == 0, bottom=row == 1)
        for side, spine in axes.spines.items():
            spine.set_visible(not is_grey and (side == "left" and column == 0 or side == "bottom" and row == 1))
        if row == 0:
            strip(axes, ("Male", "Female")[column], (0, 1), (1, 0.13), 0)
        if column == 1:
            strip(axes, ("Young", "Elderly")[row], (1, 0), (0.09, 1), -90)
    figure.savefig(file := io.BytesIO(), format=form)
    return read_figure(next(load(file.getvalue())), Hints(), open_engine())


@pytest.mark.parametrize("form", ["pdf", "png"])
@pytest.mark.parametrize("is_grey", [True, False])
def test_each_facet_is_a_panel_and_no_strip_is(is_grey, form):
    reading = facets(is_grey, form)
    assert len(reading.plots) == 4
    for at, plot in zip(np.ndindex(2, 2), reading.plots, strict=True):
        (series,) = plot.series
        found = [(row.x, row.y) for row in rows_of(plot, series, reading.turn)]
        assert np.array(found) == pytest.approx(np.column_stack([X, values(*at)]), abs=0.15)


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_a_facet_has_the_titles_of_its_column_and_its_row(form):
    titles = [plot.panel.title for plot in facets(True, form).plots]
    assert titles == ["Male, Young", "Female, Young", "Male, Elderly", "Female, Elderly"]
