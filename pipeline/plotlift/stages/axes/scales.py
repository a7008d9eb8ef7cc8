"""From an axis's labels and their places to its scale."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.axes import Axis, Scale, ScaleKind
from plotlift.stages.axes.broken import BROKEN_SIGMA, broken_axis
from plotlift.stages.axes.category_scale import are_categories, category_axis, category_weakness
from plotlift.stages.axes.dates import clock_readings, date_readings, duration_readings
from plotlift.stages.axes.dissent import MIN_LITERAL, count_literal, weakness
from plotlift.stages.axes.fit import TOLERANCE, Fit, Floats, fit_scale
from plotlift.stages.axes.forms import in_one_form, with_signs
from plotlift.stages.axes.labels import anchors
from plotlift.stages.axes.numbers import Reading, readings, value_of
from plotlift.stages.axes.precision import (
    MIN_MINORS,
    Line,
    decade_length,
    line_through_marks,
    line_through_minors,
    robust_line,
)
from plotlift.stages.axes.sheet import RISING
from plotlift.stages.axes.ticks import Ticks, as_ticks

MAX_RESIDUAL = 0.006  # of the labelled span
MARK_SIGMA = 0.05  # pixels: the least error of a scale read from drawn marks
LABEL_SIGMA = 0.08  # text heights between a label's middle and its tick, where none is drawn
ON_MINOR = 1.2  # pixels between a minor tick and its place on a log scale


def read_scale(ticks: Ticks, may_be_categories: bool, kind: ScaleKind | None = None) -> tuple[Axis, str]:
    """The axis, and what is doubtful about it, if anything. `kind` is given by a hint."""
    if signed := with_signs(ticks.labels, RISING[ticks.direction]):
        axis, doubt = read_scale(replace(ticks, labels=signed), may_be_categories, kind)
        if not axis.is_category:
            return axis, doubt or "has no minus signs on one side of its zero, and was read as if it had"
    ticks = replace(ticks, labels=in_one_form(ticks.labels))
    options = [readings(word.text, word.alternatives) for word in ticks.labels]
    logs = (kind == "log",) if kind else (False, True)
    fit = _fit(ticks, options, logs) if kind not in ("date", "category") else None
    durations, unit = duration_readings([word.text for word in ticks.labels])
    lasting = _fit(ticks, durations, logs) if unit and kind != "category" and not ticks.under_bars else None
    if lasting and lasting.count == len(options) > 2:
        axis, doubt = _continuous(ticks, lasting, "log" if lasting.log else "linear")
        return replace(axis, unit=unit), doubt
    if kind == "date" or (kind is None and (fit is None or not fit.agrees.all())):
        dated = _fit(ticks, date_readings([word.text for word in ticks.labels]), (False,))
        if dated and dated.count >= (2 if kind else max(3, 0.75 * len(options))):
            if kind is None and may_be_categories and ticks.under_bars:
                return category_axis(ticks), ""
            return _continuous(ticks, dated, "date")
        timed = _fit(ticks, clock_readings([word.text for word in ticks.labels]), (False,))
        if kind is None and timed and timed.count == len(options) > 2:
            axis, doubt = _continuous(ticks, timed, "linear")
            return replace(axis, unit="h"), doubt
    if kind == "category" or (kind is None and may_be_categories and are_categories(ticks, fit)):
        return category_axis(ticks), "" if kind else category_weakness(ticks)
    if fit is None and len(options) == 1:
        return _from_one_label(ticks)
    if fit is None:
        return Axis(), "could not be read"
    if kind is None and (broken := broken_axis(ticks, fit)):
        return broken, "is broken or uneven, and was read piece by piece"
    if count_literal(ticks, fit) < min(0.5 * sum(map(bool, options)), MIN_LITERAL):
        return Axis(ticks=as_ticks(ticks, np.full(len(options), np.nan))), "has labels that fit no scale"
    if kind is None and fit.count == 2:
        fit = _log_if_shown(ticks, fit, options)
    return _continuous(ticks, fit, "log" if fit.log else "linear")


def _from_one_label(ticks: Ticks) -> tuple[Axis, str]:
    """A lone power of ten has a scale if the minor ticks around it show the length of a decade."""
    value, match = value_of(ticks.labels[0].text), ticks.match
    if value and value > 0 and np.isclose(np.log10(value), round(np.log10(value))) and match.marks:
        at = float(match.places[0])
        if decade := decade_length(match.marks.places, at, ticks.extent, RISING[ticks.direction]):
            knots = sorted([(at, value), (at + decade, 10 * value)])
            scale = Scale("log", (knots[0][0], knots[1][0]), (knots[0][1], knots[1][1]), BROKEN_SIGMA)
            return Axis(scale, as_ticks(ticks, np.array([value]))), "has one label, and was read from its minor ticks"
    return Axis(ticks=as_ticks(ticks, np.array([np.nan])) if value is not None else ()), "could not be read"


def _fit(ticks: Ticks, options: Sequence[Sequence[Reading]], logs: Sequence[bool]) -> Fit | None:
    tolerance = TOLERANCE[ticks.direction] * ticks.text_height
    return fit_scale(ticks.match.places, options, tolerance, RISING[ticks.direction], logs)


def _continuous(ticks: Ticks, fit: Fit, kind: ScaleKind) -> tuple[Axis, str]:
    places, height = ticks.match.places, ticks.text_height
    straight = np.log10(fit.values) if fit.log else fit.values
    line, is_marked = _exact_line(ticks, straight, fit.agrees)
    if fit.log and ticks.match.marks and not ticks.match.exact and all(word.box.area for word in ticks.labels):
        by_labels = robust_line(straight[fit.agrees], anchors(ticks.labels, ticks.direction)[0][fit.agrees])
        line = line_through_minors(line, by_labels, ticks.match.marks.places, height)
    origin, slope = line.origin, line.slope
    least = MARK_SIGMA * (not ticks.match.exact) if is_marked else LABEL_SIGMA * height
    sigma = np.hypot(line.scatter / np.sqrt(len(line.misses)), least)
    ends = np.array([np.nanmin(straight), np.nanmax(straight)])[:: 1 if slope > 0 else -1]
    values = 10.0**ends if fit.log else ends
    scale = Scale(kind, tuple((origin + slope * ends).tolist()), tuple(values.tolist()), float(sigma))
    axis = Axis(scale, as_ticks(ticks, fit.values))
    if median(line.misses) > max(MAX_RESIDUAL * np.ptp(places[fit.agrees]), 1.0 if is_marked else 0.2 * height):
        return axis, "has ticks that lie off its scale"
    return axis, "" if kind == "date" else weakness(ticks, fit)


def _exact_line(ticks: Ticks, values: Floats, agrees: np.ndarray) -> tuple[Line, bool]:
    """By the marks if they allow, and whether they did; else by the labels."""
    match, used = ticks.match, agrees & ticks.match.marked
    if len(np.unique(values[used])) < 2:
        return robust_line(values[agrees], match.places[agrees]), False
    if match.exact or not all(word.box.area for word in ticks.labels):  # from a vector file, or hinted
        return robust_line(values[used], match.places[used]), True
    labels = anchors(ticks.labels, ticks.direction)[0]
    marks = np.r_[match.marks.places if match.marks else match.places[used], ticks.extent]
    line = line_through_marks(values[used], match.places[used], labels[used], marks, ticks.text_height)
    return (line, True) if line else (robust_line(values[agrees], labels[agrees]), False)


def _log_if_shown(ticks: Ticks, fit: Fit, options: Sequence[Sequence[Reading]]) -> Fit:
    """Two labels fit either scale: powers, or minor ticks that crowd as a logarithm's do, decide."""
    log = _fit(ticks, options, (True,))
    if log is None or log.score < fit.score - 0.1:
        return fit
    if all("^" in word.text for word, agrees in zip(ticks.labels, log.agrees, strict=True) if agrees):
        return log
    marks = ticks.match.marks.places if ticks.match.marks else np.zeros(0)
    decades = np.log10(log.values[log.agrees])
    if len(marks) < MIN_MINORS:
        return log if np.allclose(decades, decades.round()) else fit
    minors = log.pixel(
        np.outer(10.0 ** np.arange(int(decades.min()) - 2, int(decades.max()) + 2), np.arange(1, 10)).ravel()
    )
    on_minors = np.abs(marks[:, None] - minors).min(axis=1) < ON_MINOR
    uneven = np.ptp(np.diff(marks)) > 3
    return log if on_minors.mean() > 0.75 and (uneven or np.allclose(decades, decades.round())) else fit


def rescaled(axis: Axis, factor: float, offset: float) -> Axis:
    """The axis with the multiplier and offset that are printed beside it."""
    if axis.scale is None or axis.scale.kind not in ("linear", "log"):
        return axis
    scale = replace(axis.scale, values=tuple(value * factor + offset for value in axis.scale.values))
    ticks = tuple(
        tick if tick.value is None else replace(tick, value=tick.value * factor + offset) for tick in axis.ticks
    )
    return replace(axis, scale=scale, ticks=ticks)
