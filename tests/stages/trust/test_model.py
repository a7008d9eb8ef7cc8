"""The shipped model, on cases so plain that any fit of it must get them right."""

from dataclasses import replace

import numpy as np
import pytest

from plotlift.model.status import reasons, series_reasons
from plotlift.stages.trust import verify
from plotlift.stages.trust.weighing import open_model
from training.trust.fingerprint import fingerprint
from verdicts import bars, curves, lone_curve, markers, plot_of, read, two_panels, verdict


def test_the_model_was_fitted_to_these_weights():
    assert open_model().settings.fingerprint == fingerprint(), "a network has changed: run `make calibrate`"


@pytest.mark.parametrize("form", ["png", "pdf"])
@pytest.mark.parametrize("draw", [curves, lone_curve, markers, bars, two_panels])
def test_a_plain_chart_is_ok(draw, form):
    reading = read(draw, form).reading
    assert (reading.status, reasons(reading)) == ("ok", [])
    assert all(0.5 < series.confidence <= 1 for plot in reading.plots for series in plot.series)


@pytest.mark.parametrize("form", ["png", "pdf"])
@pytest.mark.parametrize("draw", [curves, bars])
def test_a_reading_that_lacks_a_series_needs_review(draw, form):
    reading = verdict(draw, form, series=plot_of(draw, form).series[1:])
    assert reading.status == "review"
    assert reading.confidence < read(draw, form).reading.confidence


def test_series_with_swapped_names_are_the_least_confident():
    first, second, third = plot_of(curves).series
    reading = verdict(curves, series=(replace(first, name="birch"), replace(second, name="alder"), third))
    *swapped, kept = reading.plots[0].series
    assert all(series.confidence < kept.confidence and series_reasons(reading, 1, series) for series in swapped)


def long_row(figure):
    figure.subplots().errorbar(range(24), np.sin(np.arange(24) / 4), 0.3, fmt="ks", markersize=4, capsize=3)


def test_one_marker_missing_from_a_long_even_row_needs_review():
    working, plot = read(long_row), plot_of(long_row)
    (series,) = plot.series
    plot = replace(plot, series=(replace(series, marks=series.marks[:9] + series.marks[10:]),))
    reading = verify(working.picture, working.text, replace(working.reading, plots=(plot,)))
    assert "the black series lacks a marker" in "; ".join(reasons(reading))


def test_a_name_that_is_half_a_formula_needs_review():
    first, *rest = plot_of(curves).series
    reading = verdict(curves, series=(replace(first, name="L = 1.7 +"), *rest))
    assert 'panel 1: the formula "L = 1.7 +" was not read to its end' in reasons(reading)
