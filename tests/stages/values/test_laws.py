import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plotlift.output.tables import tables_of
from plotlift.stages.values.laws import doubt_laws, fit_law, parse_law
from readings import numeric_axis, plot_of, record_of, series_at

FLOPS = numeric_axis((1e19, 1e22), (100.0, 400.0), "log")
LOSS = numeric_axis((3.5, 2.0), (50.0, 350.0))


def power_plot(name, a=47.97, b=-0.061):
    x = np.geomspace(1e19, 1e22, 30)
    curve = zip(FLOPS.scale.to_pixel(x), LOSS.scale.to_pixel(a * x**b), strict=True)
    return plot_of(series_at(*curve, kind="line", name=name), across=FLOPS, up=LOSS)


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("L = 47.97·C^-0.061", ("power", 47.97, -0.061)),
        ("L(C) = 2.5 × C^{−0.052}", ("power", 2.5, -0.052)),
        ("fit: 1.2×10^3 N^(-0.3)", ("power", 1200, -0.3)),
        ("y = 3x²", ("power", 3, 2)),
        ("L = (C/4)^-0.5", ("power", 2, -0.5)),
        ("y = -2.3x + 1.25, R² = 0.98", ("line", -2.3, 1.25)),
        ("Linear fit (y = 1.2 − 0.3 t)", ("line", -0.3, 1.2)),
        ("y = 0.97x (R^2 = 0.9)", ("line", 0.97, 0)),
    ],
)
def test_printed_laws_are_parsed(name, law):
    found = parse_law(name)
    assert (found.form, found.a.value, found.b.value) == law


@pytest.mark.parametrize(
    "name",
    ["Pythia-1B", "k = 3 s^-1", "lr = 3e-4", "lr = 1E-4", "speed = 2x", "n = 7B+1", "L = 1.7 + 400 N^-0.34", "2x + 1"],
)
def test_other_names_are_no_law(name):
    assert parse_law(name) is None


def test_a_law_that_fits_goes_to_the_table_without_a_doubt():
    plot = doubt_laws(power_plot("L = 47.97·C^-0.061"))
    ((*_, form, printed_a, printed_b, a, b, agrees),) = tables_of(record_of(plot))["fits"]
    assert (form, printed_a, printed_b, agrees, plot.series[0].doubts) == ("power", 47.97, -0.061, "yes", ())
    assert (a, b) == pytest.approx((47.97, -0.061), rel=0.002)


def test_rounded_digits_are_allowed_for():
    assert not doubt_laws(power_plot("L = 47.97·C^-0.061", b=-0.0614)).series[0].doubts
    assert doubt_laws(power_plot("L = 47.97·C^-0.0610", b=-0.0614)).series[0].doubts


@pytest.mark.parametrize("name", ["L = 41.97·C^-0.061", "L = 47.97·C^0.061", "L = 47.97·C^-0.067"])
def test_a_misread_law_is_doubted(name):
    (doubt,) = doubt_laws(power_plot(name)).series[0].doubts
    assert "does not follow" in doubt.text


@pytest.mark.parametrize(("name", "agrees"), [("y = 5.0x + 10.0", True), ("y = 5.0x + 11.0", False)])
def test_a_straight_line_is_fitted(name, agrees):
    plot = plot_of(series_at((100, 250), (400, 100), kind="line", name=name))
    fit = fit_law(plot, plot.series[0])
    assert (fit.a, fit.b, fit.agrees) == (pytest.approx(5), pytest.approx(10), agrees)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(["y=", "x", "C", "^", "-", "+", "0", "99", ".5", "e99", "(", ")", "/", "×10^"]), max_size=9
    )
)
def test_no_name_raises(pieces):
    plot = power_plot("".join(pieces))
    assert len(doubt_laws(plot).series[0].doubts) <= (parse_law(plot.series[0].name) is not None)
