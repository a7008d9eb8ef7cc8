import numpy as np
import pytest

from pixel_charts import Chart, by_name

CLOSE = 0.06  # data units


def test_overlapping_bands_keep_to_their_lines_however_wide():
    chart, x = Chart(), np.linspace(0.5, 9.5, 50)
    bands = {"a": (4 + 0.1 * x, 0.5 + 0.3 * x), "b": (7 - 0.2 * x, 1.5 + 0 * x)}
    for (name, (y, half)), colour in zip(bands.items(), ("C0", "C1"), strict=True):
        chart.axes.fill_between(x, y - half, y + half, color=colour, alpha=0.25, linewidth=0)
        chart.axes.plot(x, y, color=colour, label=name)
    for name, series in by_name(chart.read()).items():
        y, half = bands[name]
        assert series.spread == "band"
        for edge, known in zip(chart.spread(series), (y - half, y + half), strict=True):
            assert np.percentile(np.abs(np.interp(x, chart.points(series)[0], edge) - known), 85) < CLOSE


@pytest.mark.parametrize("fill", ["C0", "0.5"])
def test_a_line_within_the_band_of_another_has_none(fill):
    chart, x = Chart(), np.linspace(0.5, 9.5, 50)
    y = 4 + np.sin(x / 2)
    chart.axes.axvspan(3, 3.3, color="0.85")
    chart.axes.fill_between(x, y - 1.5, y + 1, color=fill, alpha=0.3)
    chart.axes.plot(x, y, label="with")
    chart.axes.plot(x, y - 0.7, "C3", label="without")
    found = by_name(chart.read())
    assert (found["with"].spread, found["without"].spread) == ("band", "")
    middle = chart.points(found["with"])[1]
    np.testing.assert_allclose(np.median(chart.spread(found["with"]) - middle, axis=1), [-1.5, 1], atol=CLOSE)


def test_two_bands_that_overlap_in_grey_are_not_a_black_line_s():
    chart, x = Chart(), np.linspace(0.5, 9.5, 50)
    for name, colour, lift in (("blue", "#009afa", 0.3), ("red", "#e26f46", -0.3)):
        chart.axes.fill_between(x, 2.5 + lift + 0.2 * x, 5.5 + lift + 0.2 * x, color=colour, alpha=0.2, linewidth=0)
        chart.axes.plot(x, 4 + lift + 0.2 * x, color=colour, label=name)
    chart.axes.plot(x, 4 + 0.2 * x, "k", label="black")
    spreads = {name: series.spread for name, series in by_name(chart.read()).items()}
    assert spreads == {"blue": "band", "red": "band", "black": ""}


def test_a_shaded_range_of_values_is_no_band():
    chart, x = Chart(), np.linspace(0.2, 9.8, 150)
    chart.axes.axhspan(3.5, 6, color="#eef0ff")
    chart.axes.plot(x, 4.5 + 2.5 * np.sin(3 * x) * np.cos(x), "g", linewidth=0.8)
    assert [series.spread for series in chart.read().series] == [""]
