"""Right readings, spoiled as the readers spoil them. Real mistakes are too few to teach every check."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series

Many = tuple[Series, ...]
SHIFT = 0.02, 0.05  # of the plot area's height


def _drop_series(series: Many, *_: object) -> Many:
    return series[1:]


def _drop_marks(series: Many, _: Plot, chance: Random) -> Many:
    first = series[0]
    kept = int(len(first.marks) * chance.uniform(0.4, 0.75))
    if first.kind == "line":
        marks = first.marks[:kept]
    else:
        marks = tuple(first.marks[i] for i in sorted(chance.sample(range(len(first.marks)), kept)))
    return (replace(first, marks=marks), *series[1:]) if marks else series


def _drop_error_bars(series: Many, *_: object) -> Many:
    def bare(each: Series) -> Series:
        return each.bare()

    return tuple(bare(each) if each.spread == "bars" else each for each in series)


def _split(series: Many, *_: object) -> Many:
    first, half = series[0], len(series[0].marks) // 2
    halves = replace(first, marks=first.marks[:half]), replace(first, marks=first.marks[half:])
    return (*halves, *series[1:]) if half > 1 else series


def _swap_names(series: Many, *_: object) -> Many:
    if len(series) < 2 or not series[0].choice:  # paths give exact colours, and are not misread in this way
        return series
    first, second, *rest = series
    return (replace(first, name=second.name), replace(second, name=first.name), *rest)


def _drop_name(series: Many, *_: object) -> Many:
    return (replace(series[0], name=""), *series[1:])


def _shift(series: Many, plot: Plot, chance: Random) -> Many:
    first, down = series[0], chance.choice((-1, 1)) * chance.uniform(*SHIFT) * plot.panel.box.height
    marks = tuple(replace(mark, y=mark.y + down) for mark in first.marks)
    return (replace(first, marks=marks), *series[1:]) if first.choice else series


# Each spoils the first series, or gives all back unchanged if it does not apply.
DAMAGES: tuple[Callable[[Many, Plot, Random], Many], ...] = (
    *(_drop_series, _drop_marks, _drop_error_bars, _split, _swap_names, _drop_name, _shift),
)


def damaged(reading: Reading, chance: Random) -> Reading:
    """With one fault in one panel, or without that panel."""
    at = chance.randrange(len(reading.plots))
    plot = reading.plots[at]
    series = tuple(chance.sample(plot.series, len(plot.series)))
    spoiled = [
        (replace(plot, series=new),) for damage in DAMAGES if series and (new := damage(series, plot, chance)) != series
    ]
    instead = chance.choice([*spoiled, ()] if len(reading.plots) > 1 else spoiled)
    return replace(reading, plots=(*reading.plots[:at], *instead, *reading.plots[at + 1 :]))
