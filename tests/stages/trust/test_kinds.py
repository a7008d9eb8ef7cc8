"""What cannot be read is never `ok`."""

import numpy as np
import pytest

from plotlift.model.status import reasons
from verdicts import X, plot_of, read


def noise(*shape):
    return np.random.default_rng(1).normal(size=shape)


def violins(figure):
    figure.subplots().violinplot(noise(40, 4))


def pale_area(figure):
    axes = figure.subplots()
    axes.plot(X, 3 + np.sin(X))
    axes.fill_between(X, 3 + np.sin(X), alpha=0.15)
    axes.set_ylim(0, 5)


def heat_map(figure):
    figure.subplots().imshow(noise(12, 18))


def half_filled_heat_map(figure):
    figure.subplots().imshow(np.where(X[:, None] > X, np.outer(X, X), np.nan), cmap="jet")


def heat_map_beside_paler_ones(figure):
    first, *others = figure.subplots(3, 1)
    first.imshow(noise(12, 18), aspect="auto")
    for axes in others:
        axes.imshow(np.outer(X, X), cmap="Blues", vmax=20 * X.max() ** 2, aspect="auto")


def crowd(figure):
    figure.subplots().plot([-9, 9, *noise(150)], [-9, 9, *noise(150)[::-1]], "o")


@pytest.mark.parametrize(
    ("draw", "form"),
    [
        (violins, "png"),
        (violins, "pdf"),
        (pale_area, "png"),
    ],
)
def test_a_kind_that_is_not_read_is_never_ok(draw, form):
    assert read(draw, form).reading.status == "review"


@pytest.mark.parametrize("draw", [heat_map, half_filled_heat_map, heat_map_beside_paler_ones])
def test_what_is_no_chart_is_refused(draw):
    reading = read(draw).reading
    assert (reading.status, reading.plots) == ("not-a-chart", ())


def test_markers_that_cannot_be_counted():
    assert "too crowded to count" in "; ".join(reasons(read(crowd).reading))


def test_a_bar_cut_off_by_the_frame():
    def cut(figure):
        axes = figure.subplots()
        axes.bar(["north", "south", "west"], [30, 90, 40])
        axes.set_ylim(0, 60)

    assert "reaches the frame, and may be cut off" in "; ".join(reasons(read(cut).reading))
    plot = plot_of(cut, "pdf")  # a vector file keeps the whole bar
    assert plot.panel.up.scale.to_value(plot.series[0].marks[1].y) == pytest.approx(90, abs=0.1)
