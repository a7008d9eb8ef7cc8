from dataclasses import replace

import numpy as np
import pytest

from pixel_charts import Chart
from plotlift.model.series import Plot
from plotlift.stages.series.choice import choose_series, closer
from plotlift.stages.series.prompted.view import View


@pytest.mark.parametrize(
    ("chances", "zoom"),
    [((0.95,), 1), ((0.4, 0.9), closer.CLOSER), ((0.4, 0.42), 1), ((0.02, 0.15), 1)],
    ids=["sure", "clearer", "no clearer", "hopeless"],
)
def test_an_enlarged_reading_is_kept_only_if_it_is_clearly_worth_more(monkeypatch, chances, zoom):
    chart, x, left = Chart(), np.linspace(1, 9, 9), list(chances)
    chart.axes.plot(x, 0.1 * x**2, "o-")

    def rated(view, bars):
        plot, chance = choose_series(view, bars), left.pop(0)
        series = (replace(each, choice=replace(each.choice, chance=chance, passed_over=0)) for each in plot.series)
        return replace(plot, series=tuple(series))

    monkeypatch.setattr(closer, "choose_series", rated)
    first = View.of(scene := chart.scene())
    view, plot = closer.choose_closely(first, Plot(scene.panel))
    assert view.scale == pytest.approx(zoom * first.scale, rel=0.02)
    assert chart.points(*plot.series) == pytest.approx(np.array([x, 0.1 * x**2]), abs=0.05)
    assert not left
