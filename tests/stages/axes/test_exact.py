"""Ticks that a vector file's paths place exactly."""

import numpy as np
import pytest

from pdfs import at, axes, line, only_picture, pdf
from plots import panels_in

TURN = np.linspace(0, 2 * np.pi, 25)


def disc(x, y):
    return line(*((x, y) + 1.5 * np.column_stack([np.cos(TURN), np.sin(TURN)])), paint="f")


def hollow_square(x, y):
    return f"{x - 1.5} {y - 1.5} 3 3 re S\n"


def x_axis(content=""):
    (panel,) = panels_in(only_picture(pdf(axes() + "0.7 w " + content)))
    return panel.across


@pytest.mark.parametrize("marker", [disc, hollow_square])
def test_markers_on_the_axis_line_do_not_shift_the_ticks(marker):
    axis = x_axis("".join(marker(*at(x + 0.05, 0)) for x in range(0, 10, 2)))
    assert axis.scale.to_value([tick.pixel for tick in x_axis().ticks]) == pytest.approx(range(0, 11, 2), abs=2e-3)
