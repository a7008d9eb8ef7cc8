from dataclasses import replace

import pytest

from plotlift.model.series import Mark, Series
from plotlift.model.text import Text
from plotlift.stages.series.survival import with_survival
from readings import numeric_axis, plot_of

STEPS = [(100, 50), (150, 50), (200, 50), (200, 120), (250, 120), (300, 120), (300, 200), (400, 200)]


@pytest.mark.parametrize(("halves", "censored"), [((5, 5), [150, 250]), ((4, 7), []), ((20, 20), [])])
def test_only_short_bars_of_one_length_on_a_survival_curve_are_censor_marks(halves, censored):
    marks = [Mark(x, y) for x, y in STEPS]
    for index, half in zip((1, 4), halves, strict=True):
        marks[index] = replace(marks[index], top=marks[index].y - half, bottom=marks[index].y + half)
    plot = plot_of(Series("line", tuple(marks), spread="bars"), up=numeric_axis((1.0, 0.0), (50.0, 350.0)))
    ((curve,),) = (each.series for each in with_survival([plot], Text((), 10.0)))
    assert [note.start[0] for note in curve.annotations] == censored
    assert curve.spread == ("" if censored else "bars")
