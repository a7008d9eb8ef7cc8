from dataclasses import replace

import pytest

from plotlift.model.axes import Axis, Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Mark, Plot, Series
from plotlift.stages.both_ways import read_both_ways

AREAS = Box(0, 0, 100, 100), Box(200, 0, 300, 100)


def ways(from_paths, from_pixels, doubts=()):
    """The way that each plot area is read, given the confidences of both; and the areas that were read again."""
    asked = []

    def read(again=()):
        asked.extend(AREAS.index(area) for area in again)
        named = (Series("line", (Mark(0, 0),), name="pixels" if area in again else "paths") for area in AREAS)
        return tuple(Plot(Panel(a, Axis(), Axis(), doubts=doubts), (s,)) for a, s in zip(AREAS, named, strict=True))

    def judge(reading):
        def judged(plot, chances):
            (series,) = plot.series
            return replace(plot, series=(replace(series, confidence=chances[series.name == "pixels"]),))

        return replace(reading, plots=tuple(map(judged, reading.plots, zip(from_paths, from_pixels, strict=True))))

    kept = read_both_ways(Reading((300, 100), 10, read()), read, judge)
    return [plot.series[0].name for plot in kept.plots], sorted(asked)


def test_only_a_doubtful_plot_area_is_read_again():
    assert ways((0.9, 0.3), (1.0, 0.8)) == (["paths", "pixels"], [1])


@pytest.mark.parametrize("second", [0.2, 0.55])
def test_paths_are_kept_unless_pixels_are_much_surer(second):
    assert ways((0.4, 0.4), (second, 0.9)) == (["paths", "pixels"], [0, 1])


def test_a_doubt_of_the_axes_is_no_reason_to_read_again():
    assert ways((0.3, 0.3), (0.9, 0.9), (Doubt("the x axis has no labels"),)) == (["paths", "paths"], [])
