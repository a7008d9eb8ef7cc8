import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plotlift.output.tables import COLUMNS, tables_of
from plotlift.stages.values.formulas import laws_in
from plotlift.stages.values.laws import doubt_laws, fit_law
from readings import numeric_axis, plot_of, record_of, series_at

FLOPS = numeric_axis((1e19, 1e22), (100.0, 400.0), "log")
LOSS = numeric_axis((3.5, 2.0), (50.0, 350.0))


def power_plot(name, a=47.97, b=-0.061, c=0):
    x = np.geomspace(1e19, 1e22, 30)
    curve = zip(FLOPS.scale.to_pixel(x), LOSS.scale.to_pixel(a * x**b + c), strict=True)
    return plot_of(series_at(*curve, kind="line", name=name), across=FLOPS, up=LOSS)


def fits_of(name, a=0.31, b=-0.52):
    """The rows of fits.csv for a line of this name that follows a·x^b on log axes."""
    across, up = numeric_axis((1e2, 1e4), (100.0, 400.0), "log"), numeric_axis((1.0, 1e-4), (50.0, 350.0), "log")
    x = np.array([1e2, 1e4])
    line = series_at(*zip(across.scale.to_pixel(x), up.scale.to_pixel(a * x**b), strict=True), kind="line", name=name)
    rows = tables_of(record_of(plot_of(line, across=across, up=up)))["fits"]
    return [dict(zip(COLUMNS["fits"], row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("L = 47.97·C^-0.061", ("power", 47.97, -0.061)),
        ("L(C) = 2.5 × C^{−0.052}", ("power", 2.5, -0.052)),
        ("fit: 1.2×10^3 N^(-0.3)", ("power", 1200, -0.3)),
        ("y = 3x²", ("power", 3, 2)),
        ("L = (C/4)^-0.5", ("power", 2, -0.5)),
        ("L = 1.7 + 400/N^0.34", ("offset-power", 400, -0.34)),
        ("y = -2.3x + 1.25, R² = 0.98", ("line", -2.3, 1.25)),
        ("Linear fit (y = 1.2 − 0.3 t)", ("line", -0.3, 1.2)),
        ("y = 0.97x (R^2 = 0.9)", ("line", 0.97, 0)),
    ],
)
def test_printed_laws_are_parsed(name, law):
    found = laws_in(name)[0]
    assert (found.form, found.a.value, found.b.value, found.certain) == (*law, True)


@pytest.mark.parametrize(
    "name",
    [
        *("η^* = 0.31 ⋅ T^-0.52", "γ(T) ≈ 3.1 × 10^-1 T^-0.52", "3.1x10^-1*T_max^(-0.52)", "0.31 T⁻⁰·⁵²"),
        *("γ= 0.31/T^0.52", "0.31 (1/T)^0.52", "L = (T/1.05 · 10^-1)^-0.52", "(0.105/T)^0.52", "T^-0.52 × 0.31"),
        *("10^-0.509 T^-0.52", "e^-1.171 T^-0.52", "exp(-1.171)·T^-0.52", "0.31 x T^-0.52", "0.31. T^-0.52"),
        *("cosine 3.1e-01 * T**-0.52", "AdamW (0.31 T^-0.52)", "0.31 steps^-0.52 fit", "y = 0.31T^-0.52 (n = 7)"),
        *("aT^b, a = 0.31, b= -0.52", "A/T^β (A=0.31, β=0.52)", "(0.31 ± 0.02) T^(-0.52 ± 0.01)", "y = 0.31T-0.52"),
        *(r"$0.31 \cdot T^{-0.52}$", "Pythia-1B: 0.31 T^-0.52 [ours]"),
    ],
)
def test_a_power_law_is_read_however_it_is_typeset(name):
    (fit,) = fits_of(name)
    assert (fit["form"], fit["printed_b"], fit["agrees"]) == ("power", -0.52, "yes")
    assert (fit["printed_a"], fit["fitted_a"]) == pytest.approx((0.31, 0.31), rel=0.002)


@pytest.mark.parametrize(
    ("name", "factor"),
    [
        *(("0.12/ √T", 0.12), ("0.12/sqrt(T)", 0.12), ("0.12 T^-1/2", 0.12), ("fit ∝ T^-0.5", None)),
        *(("fit α T^-0.5", None), ("O(1/√T)", None), ("c·T^-1/2", None), ("T^-0.5", None), ("(T_c/T)^0.50", None)),
    ],
)
def test_roots_and_proportions_count_only_where_the_curve_follows_them(name, factor):
    (fit,) = fits_of(name, 0.12, -0.5)
    assert (fit["printed_a"], fit["printed_b"], fit["fitted_a"], fit["agrees"]) == (factor, -0.5, 0.12, "yes")
    assert not fits_of(name, 0.12, -0.4)


@pytest.mark.parametrize(
    "name",
    [
        *("Pythia-1B", "k = 3 s^-1", "lr = 3e-4", "lr = 1E-4", "speed = 2x", "n = 7B+1", "2x + 1", "lr = 0.1/√t"),
        *("SGD-0.52", "w/o", "0.31 T^-0.52 log T + 1", "log T^-0.52", "0.31 T^-b", "0.31 T^-0.52 + 2 T^-0.1"),
    ],
)
def test_other_names_are_no_law(name):
    assert not fits_of(name)


@pytest.mark.parametrize(("name", "exponent"), [("Baseline", 1), ("ours 2x", 1), ("w/o", -1), ("tokens/s", -1)])
def test_a_plain_name_is_no_law_whatever_its_curve(name, exponent):
    assert not fits_of(name, 2, exponent)


def test_a_law_that_fits_goes_to_the_table_without_a_doubt():
    plot = doubt_laws(power_plot("L = 47.97·C^-0.061"))
    ((*_, form, printed_a, printed_b, a, b, agrees, c),) = tables_of(record_of(plot))["fits"]
    assert (form, printed_a, printed_b, agrees, c, plot.series[0].doubts) == ("power", 47.97, -0.061, "yes", None, ())
    assert (a, b) == pytest.approx((47.97, -0.061), rel=0.002)


@pytest.mark.parametrize(("offset", "agrees"), [(1.7, "yes"), (1.74, "yes"), (1.9, "no")])
def test_a_law_with_an_offset_is_fitted_above_it(offset, agrees):
    plot = power_plot("L = 1.7 + 1070 C^-0.1500", 1070, -0.15, offset)
    ((*_, form, _, _, a, b, found, c),) = tables_of(record_of(plot))["fits"]
    assert (form, found, c) == ("offset-power", agrees, 1.7)
    assert ((a, b) == pytest.approx((1070, -0.15), rel=0.01)) == (offset == 1.7)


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
@given(st.lists(st.sampled_from([*"xCe^-+0()/√∝* ٣", "y=", "99", ".5", "e99", "×10^", ", C=0"]), max_size=12))
def test_no_name_raises(pieces):
    plot = power_plot("".join(pieces))
    assert len(doubt_laws(plot).series[0].doubts) <= any(law.certain for law in laws_in(plot.series[0].name))


def test_markers_that_scatter_about_their_law_are_in_no_doubt():
    plot = power_plot("L = 47.97·C^-0.061")
    marks = [(mark.x, mark.y + 9 * (-1) ** i) for i, mark in enumerate(plot.series[0].marks)]
    plot = plot_of(series_at(*marks, kind="points", name=plot.series[0].name), across=FLOPS, up=LOSS)
    assert not fit_law(plot, plot.series[0]).agrees
    assert not doubt_laws(plot).series[0].doubts
