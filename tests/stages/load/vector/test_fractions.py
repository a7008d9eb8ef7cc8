from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure

import plotlift
from plotlift.stages.load import load


def as_pdf(figure):
    figure.savefig(file := BytesIO(), format="pdf")
    return file.getvalue()


@pytest.mark.parametrize(
    ("tex", "text"),
    [(r"$y = \frac{a+b}{2\,c} + 1$", "y = (a + b)/(2 c) + 1"), (r"$\dfrac{3}{N^{-0.5}}$", "3/N^-0.5")],
)
def test_a_stacked_fraction_is_one_word(tex, text):
    figure = Figure((3, 2))
    figure.text(0.2, 0.5, tex)
    (picture,) = load(as_pdf(figure))
    assert [word.text.replace(" ", "") for word in picture.words] == [text.replace(" ", "")]


def test_the_cells_of_a_table_are_no_fraction():
    figure = Figure((3, 2))
    figure.subplots().table([["12"], ["34"]], loc="center", cellLoc="center")
    (picture,) = load(as_pdf(figure))
    assert {"12", "34"} <= {word.text for word in picture.words}


def test_a_legend_of_two_fractions_gives_two_laws():
    figure, x = Figure((5, 3.6)), np.geomspace(100, 1e4, 30)
    axes = figure.subplots()
    axes.loglog(x, 0.31 * x**-0.52, "--", label=r"$\gamma(T)=\frac{0.31}{T^{0.52}}$")
    axes.loglog(x, 0.12 * x**-0.5, label=r"$\frac{0.12}{\sqrt{T}}$")
    axes.set_ylim(1e-3, 0.2)
    axes.legend()
    fits = plotlift.digitize(as_pdf(figure)).fits
    assert fits[["printed_a", "printed_b", "agrees"]].values.tolist() == [[0.31, -0.52, "yes"], [0.12, -0.5, "yes"]]
