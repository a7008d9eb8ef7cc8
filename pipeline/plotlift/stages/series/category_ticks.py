"""The ticks of a category axis, set right by the marks that stand on it."""

from calendar import month_abbr
from dataclasses import replace
from itertools import compress

import numpy as np

from plotlift.marks.kind import is_sideways
from plotlift.marks.ticks import tick_pixels, tick_step
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.doubt import Doubt
from plotlift.model.series import Plot, Series
from plotlift.stages.axes.dates import days_of_year
from plotlift.stages.series.number_groups import ON_PLACE

MONTHS = list(month_abbr)[1:]
OFF_CHORD = 0.02  # of the plot's height: a line that leaves the chords between the ticks has data there
MOST_IN_GROUP = 8  # bars of one series
MOST_SKIPPED = 4  # labels that are left out between two printed ones


def with_ticks_at_marks(plot: Plot) -> Plot:
    sideways = is_sideways(plot)
    axis = plot.panel.up if sideways else plot.panel.across
    if not axis.is_category or len(axis.ticks) < 2:
        return _without_lone_category(plot)
    if not sideways and (measured := _as_measured(plot)) is not plot:
        return measured
    plot = plot if sideways else replace(plot, series=tuple(_doubted(each, plot.panel) for each in plot.series))
    rows = [(series, np.array([(mark.x, mark.y)[sideways] for mark in series.marks])) for series in plot.series]
    ticks = _with_skipped(axis, [places for series, places in rows if series.kind != "line"])
    ticks = ticks or _at_groups(axis, [row for row in rows if row[0].kind in ("bars", "boxes")])
    if not ticks:
        return plot
    axis = replace(axis, scale=Scale.counting([tick.pixel for tick in ticks]), ticks=tuple(ticks))
    return replace(plot, panel=replace(plot.panel, up=axis) if sideways else replace(plot.panel, across=axis))


def _without_lone_category(plot: Plot) -> Plot:
    """Under curves or a long row of bars, a single word is the label of an axis that has no ticks."""
    rows = (s for s in plot.series if s.kind == "line" or s.kind == "bars" and len(s.marks) > MOST_IN_GROUP)
    panel, widths = plot.panel, [np.ptp([mark.x for mark in series.marks]) for series in rows]
    if not (panel.across.is_category and len(panel.across.ticks) == 1) or max(widths, default=0) < panel.box.width / 2:
        return plot
    across = Axis(label=panel.across.label or panel.across.ticks[0].text)
    doubts = (*panel.doubts, Doubt("the x axis has no labels", panel.box))
    return replace(plot, panel=replace(panel, across=across, doubts=doubts))


def _doubted(series: Series, panel: Panel) -> Series:
    if series.kind != "line" or not _lies_between(series, tick_pixels(panel.across), panel.box.height):
        return series
    doubt = Doubt("a line is given only at the labels of the x axis, which were taken as categories", panel.box)
    return replace(series, doubts=(*series.doubts, doubt))


def _as_measured(plot: Plot) -> Plot:
    """Dates without a year, and doses after a "Control", are categories unless there are data between them."""
    panel, axis = plot.panel, plot.panel.across
    days, pixels = days_of_year([tick.text for tick in axis.ticks]), tick_pixels(axis)
    values = np.array(days, float) if days else np.array([tick.value for tick in axis.ticks], float)
    is_number = ~np.isnan(values)
    if is_number.sum() < 3 or not is_number[1:-1].all() or is_number.all() and not days:
        return plot
    is_log = bool(not days and np.nanmin(values) > 0 and _misfit(np.log(values), pixels) < _misfit(values, pixels))
    if _misfit(np.log(values) if is_log else values, pixels) > ON_PLACE * tick_step(axis):
        return plot
    if not any(_lies_between(series, pixels, panel.box.height) for series in plot.series):
        return plot
    ticks = tuple(replace(axis.ticks[i], value=float(values[i])) for i in np.flatnonzero(is_number))
    scale = Scale("log" if is_log else "linear", tuple(pixels[is_number].tolist()), tuple(values[is_number].tolist()))
    doubts = tuple(
        Doubt(f'"{tick.text}" on the x axis is no number: the marks there have the x of their place', tick.box)
        for tick in compress(axis.ticks, ~is_number)
    )
    axis = replace(axis, scale=scale, ticks=ticks, unit="day of year" if days else axis.unit)
    return replace(plot, panel=replace(panel, across=axis, doubts=panel.doubts + doubts))


def _misfit(values: np.ndarray, pixels: np.ndarray) -> float:
    """Of the ticks that have a value, from a straight scale."""
    values, pixels = values[~np.isnan(values)], pixels[~np.isnan(values)]
    return float(np.abs(np.polyval(np.polyfit(values, pixels, 1), values) - pixels).max()) if np.ptp(values) else np.inf


def _lies_between(series: Series, ticks: np.ndarray, height: float) -> bool:
    x, y = np.reshape([(mark.x, mark.y) for mark in series.marks], (-1, 2)).T
    if series.kind == "line" and len(x) > len(ticks):
        return bool(np.percentile(np.abs(np.interp(x, ticks, np.interp(ticks, x, y)) - y), 75) > OFF_CHORD * height)
    spacing = np.diff(np.sort(x))
    return (
        series.kind == "points"
        and len(x) > 1.5 * len(ticks)
        and bool(spacing.max() < np.diff(ticks).min() / 1.5 and spacing.min() > 1)
    )


def _at_groups(axis: Axis, rows: list[tuple[Series, np.ndarray]]) -> list[Tick]:
    """Slanted labels may all point midway between two bars. With a group of bars for each, their order decides."""
    places = np.sort(np.concatenate([[], *(places for _, places in rows)]))
    places = places[np.diff(places, prepend=-np.inf) > min((series.style.size for series, _ in rows), default=0) / 2]
    if not len(places) or len(places) % len(axis.ticks):
        return []
    middles = places.reshape(len(axis.ticks), -1).mean(axis=1)
    offsets = (middles - tick_pixels(axis)) / tick_step(axis)
    if not ON_PLACE < np.abs(offsets).max() < 1 or np.ptp(offsets) > 1 / 2:
        return []
    return [replace(tick, pixel=middle) for tick, middle in zip(axis.ticks, middles.tolist(), strict=True)]


def _with_skipped(axis: Axis, rows: list[np.ndarray]) -> list[Tick]:
    """Where only every second year or month has a label, and a series has a mark for each."""
    steps = [(places - axis.ticks[0].pixel) / tick_step(axis) for places in rows if len(places) > len(axis.ticks)]
    for count in range(2, MOST_SKIPPED + 2):
        if filled := [own * count for own in steps if _fills_parts(own * count, count)]:
            places = np.concatenate([[0, count * (len(axis.ticks) - 1)], *filled]).round().astype(int)
            ticks = (_tick_at(place, axis, count) for place in range(places.min(), places.max() + 1))
            return [tick for tick in ticks if tick]
    return []


def _fills_parts(places: np.ndarray, count: int) -> bool:
    nearest = places.round()
    is_one_each = len(set(nearest)) == len(nearest)
    return is_one_each and np.abs(places - nearest).max() < ON_PLACE and len(set(nearest % count)) == count


def _tick_at(place: int, axis: Axis, count: int) -> Tick | None:
    """Counted from the two nearest labels, which stand `count` places apart. The first is at place 0."""
    pair = min(max(place // count, 0), len(axis.ticks) - 2)
    (before, after), steps = axis.ticks[pair : pair + 2], place - pair * count
    if steps in (0, count):
        return after if steps else before
    pixel = before.pixel + (after.pixel - before.pixel) * steps / count
    if before.text in MONTHS and after.text == MONTHS[(MONTHS.index(before.text) + count) % len(MONTHS)]:
        return Tick(pixel, MONTHS[(MONTHS.index(before.text) + steps) % len(MONTHS)], None)
    if before.text.isdecimal() and after.text.isdecimal() and int(after.text) - int(before.text) == count:
        return Tick(pixel, str(number := int(before.text) + steps), float(number))
    return None
