"""Legend entries that stand for shading or limits, and for no series."""

import numpy as np
import pytest

from read_pixels import Read

X = np.arange(0.1, 4, 0.5)
Y = np.sqrt(X)


@pytest.mark.parametrize("form", ["png", "pdf"])
@pytest.mark.parametrize("fill", ["C0", "grey"])
def test_the_legend_entry_of_a_band_says_what_it_is_and_is_no_series(form, fill):
    def draw(axes):
        axes.plot(X, Y, label="Mean")
        axes.fill_between(X, Y - 0.2, Y + 0.2, color=fill, alpha=0.15, lw=0, label="95% CI")
        axes.legend()

    read = Read(draw, form)
    assert [(s.name, s.spread, s.spread_words) for s in read.series] == [("Mean", "band", "95% CI")]
    assert "legend entry" not in read.reasons


def test_bars_under_a_line_keep_their_legend_entry():
    def draw(axes):
        axes.bar(X, 4 - X, 0.45, color="#aec7e8", label="Observed")
        axes.plot(X, 3.4 - 0.8 * X, label="Expected")
        axes.legend()

    assert {s.name: s.kind for s in Read(draw).series} == {"Observed": "bars", "Expected": "line"}


def test_markers_within_a_band_keep_their_legend_entry():
    def draw(axes):
        axes.plot(X, Y, label="Prediction")
        axes.fill_between(X, Y - 0.3, Y + 0.3, alpha=0.3, label="Spread")
        axes.scatter(X, Y + np.tile([0.15, -0.15], 4), color="k", label="Observed")
        axes.legend()

    assert {s.name: s.kind for s in Read(draw).series} == {"Prediction": "line", "Observed": "points"}


@pytest.mark.parametrize(
    "shade",
    [
        lambda axes, **style: axes.axvspan(1, 2, **style),
        lambda axes, **style: axes.axhspan(0.6, 0.9, **style),
        lambda axes, **style: axes.fill_between(X, Y, Y / 2, **style),
    ],
    ids=["upright", "level", "between the lines"],
)
def test_a_shaded_region_lends_its_name_to_no_line(shade):
    def draw(axes):
        axes.plot(X, Y, label="Train")
        axes.plot(X, Y / 2, label="Test")
        shade(axes, color="grey", alpha=0.2, label="Shaded")
        axes.legend()

    assert [series.name for series in Read(draw).series] == ["Train", "Test"]


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_limits_with_an_entry_of_their_own_are_a_band(form):
    def draw(axes):
        axes.plot(X, Y, label="Mean")
        axes.plot(X, Y + 0.3, "C0--", label="95% CI")
        axes.plot(X, Y - 0.3, "C0--")
        axes.legend()

    assert [(s.name, s.spread, s.spread_words) for s in Read(draw, form).series] == [("Mean", "band", "95% CI")]
