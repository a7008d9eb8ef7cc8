"""A doubtful plot area is read again at another size. The reading that is expected to be worth more is kept."""

from collections.abc import Iterator

from plotlift.model.series import Plot, Series
from plotlift.stages.series.choice import choose_series
from plotlift.stages.series.prompted.view import View
from plotlift.stages.series.prompted.zoom import MOST_PIXELS, blot_width

DOUBTFUL, SURE, CLEAR_GAIN, HOPELESS = 0.7, 0.9, 0.05, 0.2  # expected worth
CLOSER = 1.4
LARGE_MARKER, USUAL_MARKER, WIDEST_MARKER = 15, 10, 60  # working pixels; wider ink is a fill


def choose_closely(view: View, bars: Plot) -> tuple[View, Plot]:
    plot = choose_series(view, bars)
    first_worth = _expected_worth(view, plot)
    least = max(first_worth, HOPELESS) + CLEAR_GAIN
    for zoom in tuple(_other_zooms(view, plot, first_worth)):
        again = choose_series(other := View.of(view.scene, zoom), bars)
        if (worth := _expected_worth(other, again)) > least:
            view, plot, least = other, again, worth
    return view, plot


def _other_zooms(view: View, plot: Plot, worth: float) -> Iterator[float]:
    panel = plot.panel
    has_bars = any(series.kind == "bars" for series in plot.series)
    if view.scene.hints or has_bars and (panel.across.is_category or panel.up.is_category):
        return
    if worth <= DOUBTFUL and view.box.area * CLOSER**2 <= MOST_PIXELS:
        yield CLOSER
    sizes = [_marker_size(view, each) for each in plot.series if each.kind == "points" and worth < SURE]
    if worth <= DOUBTFUL:  # large rings are traced as lines, but a legend shows their size
        sizes += [entry.sample.height * view.scale for entry in view.scene.entries if entry.sample]
    if (size := max((each for each in sizes if each < WIDEST_MARKER), default=0)) > LARGE_MARKER:
        yield USUAL_MARKER / size


def _marker_size(view: View, series: Series) -> float:
    """The network knows no large ones, so the ink is measured too."""
    places = view.from_picture([(mark.x, mark.y) for mark in series.marks])
    return max(series.style.size * view.scale, blot_width(view.pixels, places))


def _expected_worth(view: View, plot: Plot) -> float:
    """The mean over its series, and over those that it may lack."""
    choices = [series.choice for series in plot.series if series.choice]
    unmet = max(len(view.samples) - len({series.name for series in plot.series} - {""}), 0)
    count = len(choices) + unmet + max((choice.passed_over for choice in choices), default=0)
    return sum(choice.chance for choice in choices) / max(count, 1)
