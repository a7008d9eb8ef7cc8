import numpy as np
import pytest

import plotlift
from plots import chart, picture_of

X = np.geomspace(1e5, 1e9, 40)


@pytest.mark.parametrize(
    ("law", "curve", "name", "exponent"),
    [
        (r"\frac{12.5}{N^{0.08}}", 12.5 * X**-0.08, "L=12.5/N^0.08", -0.08),
        (r"1.7+\frac{40}{N^{0.3}}", 1.7 + 40 * X**-0.3, "L=1.7+40/N^0.3", -0.3),
        (r"\left(\frac{5.1\cdot10^{13}}{N}\right)^{0.08}", (5.1e13 / X) ** 0.08, "L=((5.1·10^13)/N)^0.08", -0.08),
    ],
    ids=["alone", "after a sum", "in tall brackets"],
)
def test_a_law_with_a_stacked_fraction_is_read_from_a_picture(law, curve, name, exponent):
    figure, axes = chart(size=(6, 4))
    figure.set_dpi(150)
    axes.semilogx(X, curve, label=f"$L={law}$")
    axes.legend(fontsize=13)
    (found,) = plotlift.digitize(picture_of(figure).pixels)
    assert found.table.series_name[0].replace(" ", "") == name
    assert found.fits.printed_b.tolist() == pytest.approx([exponent])
