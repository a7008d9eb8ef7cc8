"""A doubtful plot area is read again, enlarged. The reading that is expected to be worth more is kept."""

from plotlift.model.series import Plot
from plotlift.stages.series.choice import choose_series
from plotlift.stages.series.prompted.view import View
from plotlift.stages.series.prompted.zoom import MOST_PIXELS

DOUBTFUL, CLEAR_GAIN, HOPELESS = 0.7, 0.05, 0.2  # expected worth
CLOSER = 1.4


def choose_closely(view: View, bars: Plot) -> tuple[View, Plot]:
    plot = choose_series(view, bars)
    worth, has_bars = _expected_worth(view, plot), any(series.kind == "bars" for series in plot.series)
    if worth > DOUBTFUL or has_bars or view.scene.hints or view.box.area * CLOSER**2 > MOST_PIXELS:
        return view, plot
    closer = View.of(view.scene, CLOSER)
    again = choose_series(closer, bars)
    return (closer, again) if _expected_worth(closer, again) > max(worth, HOPELESS) + CLEAR_GAIN else (view, plot)


def _expected_worth(view: View, plot: Plot) -> float:
    """The mean over its series, and over those that it may lack."""
    choices = [series.choice for series in plot.series if series.choice]
    unmet = max(len(view.samples) - len({series.name for series in plot.series} - {""}), 0)
    count = len(choices) + unmet + max((choice.passed_over for choice in choices), default=0)
    return sum(choice.chance for choice in choices) / max(count, 1)
