import shutil
import subprocess
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

import plotlift
from pdfs import pdf, text
from plotlift.stages.load import load
from plots import chart, pdf_picture_of


def as_pdf(figure):
    figure.savefig(file := BytesIO(), format="pdf")
    return file.getvalue()


FORMULAS = {
    r"y = \frac{a+b}{2c} + 1": "y=(a+b)/(2c)+1",
    r"\dfrac{3}{N^{-0.5}}": "3/N^-0.5",
    r"y = 3\frac{1}{N}": "y=3(1/N)",
    r"y = 0.31/\sqrt{T}": "y=0.31/√T",
    r"2.5\sqrt{2T} + 1": "2.5√(2T)+1",
    r"L = \left(\frac{8.8}{N}\right)^{0.076}": "L=(8.8/N)^0.076",
    r"\Omega\eta \leq \mu \pm \sigma \ll \infty \to \nabla": "Ωη≤μ±σ≪∞→∇",
}


def texts_of(data):
    (picture,) = load(data)
    return [word.text.replace(" ", "") for word in picture.words]


@pytest.mark.parametrize("fonts", ["dejavusans", "cm", "stix"])
def test_a_formula_by_matplotlib_is_one_word(fonts):
    figure = Figure((3, 4))
    for row, formula in enumerate(FORMULAS):
        figure.text(0.1, 0.9 - row / 8, f"${formula}$", math_fontfamily=fonts)
    assert texts_of(as_pdf(figure)) == list(FORMULAS.values())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_formula_by_tex_is_one_word_though_its_fonts_name_no_characters(tmp_path):
    lines = "".join(rf"${formula}$\par\bigskip " for formula in FORMULAS).replace("dfrac", "frac")
    start = r"\documentclass{article}\pdfgentounicode=0\pagestyle{empty}\begin{document}\hrule\bigskip "
    (tmp_path / "page.tex").write_text(start + lines + r"\end{document}")
    subprocess.run(["pdflatex", "-interaction=batchmode", "page.tex"], cwd=tmp_path, check=True)
    assert texts_of((tmp_path / "page.pdf").read_bytes()) == list(FORMULAS.values())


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


def test_a_grid_line_behind_a_fraction_is_not_its_bar():
    figure = Figure((2, 1))
    for height in np.linspace(0.4, 0.65, 40):
        figure.add_artist(Line2D([0, 1], [height] * 2, linewidth=0.1, color="0.9"))
    figure.text(0.1, 0.5, r"$y = \frac{1.07}{T}$", zorder=3)
    assert texts_of(as_pdf(figure)) == ["y=1.07/T"]


def test_laws_are_read_where_their_fitted_lines_run_through_the_markers():
    figure, x = Figure((4, 3), layout="tight"), 200 * 2.0 ** np.arange(6)
    axes = figure.subplots()
    for factor, colour in (2.02, "navy"), (1.07, "red"):
        axes.plot(x, factor / x**0.5, "o", color=colour)
        axes.plot(x, factor / x**0.5, "--", color=colour, label=rf"$T \mapsto {factor}\,T^{{-0.50}}$")
    axes.legend()
    read = plotlift.digitize(as_pdf(figure))
    assert read.fits[["printed_a", "printed_b", "agrees"]].values.tolist() == [[2.02, -0.5, "yes"], [1.07, -0.5, "yes"]]
    assert set(read.table.role) == {"measured"}


def test_scripts_that_stand_over_each_other_are_not_interleaved():
    rows = (100, 50, "x", 12), (107, 47, "i", 7), (107.5, 56, "t", 7), (111, 47, "j", 7)
    assert texts_of(pdf("0 0 m 9 9 l S " + "".join(text(*row) for row in rows))) == ["x_ij^t"]


def test_an_exponent_as_large_as_its_base():
    assert texts_of(pdf(text(50, 50, "10", 5) + text(55.6, 52, "7", 5))) == ["10^7"]


def test_a_script_that_stands_off_from_its_base():
    assert texts_of(pdf(text(50, 50, "t=p", 10) + text(69, 55, "2", 7))) == ["t=p^2"]


def test_a_subscript_keeps_to_its_own_line_in_a_tight_legend():
    figure, axes = chart(size=(5, 3.6))
    for row in range(3):
        axes.text(0.5, 0.8 - 0.052 * row, "x", size=12)
        axes.text(0.524, 0.78 - 0.052 * row, "ABC"[row], size=8)
    assert [word.text for word in pdf_picture_of(figure).words if "x" in word.text] == ["x_A", "x_B", "x_C"]
