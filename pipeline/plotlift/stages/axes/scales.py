"""From an axis's labels and their places to its scale."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.axes import Axis, Scale, ScaleKind, Tick
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.dates import clock_readings, date_readings
from plotlift.stages.axes.fit import TOLERANCE, Fit, Floats, fit_scale
from plotlift.stages.axes.forms import in_one_form, with_signs
from plotlift.stages.axes.labels import anchors
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.numbers import ALTERNATIVE, LETTERS_FOR_DIGIT, Reading, parse, plain, readings, value_of
from plotlift.stages.axes.precision import MIN_MINORS, Line, decade_length, line_through_marks, robust_line
from plotlift.stages.axes.sheet import RISING

MIN_AGREEING = 0.6  # share of the labels; with fewer they are no numbers of one scale
MENDED_THREE = 1.8  # score of a fit to three labels, of which two were mended
MIN_LITERAL = 3  # labels that agree as they were read; any two fit a line
SURE = 0.93  # confidence of a label that is believed against the scale
LEGIBLE = 0.8  # and of one that is believed with nothing to check it
EVEN = 0.12  # of the step: how unevenly categories may be spaced
MAX_RESIDUAL = 0.006  # of the labelled span
MARK_SIGMA = 0.05  # pixels: the least error of a scale read from drawn marks
LABEL_SIGMA = 0.08  # text heights between a label's middle and its tick, where none is drawn
BROKEN_SIGMA = 0.5  # pixels: each piece rests on single ticks
JUMP = 1.5  # how much faster values run across a break than beside it
ROUND = 0.1  # of a step: how near the scale's value at a label lies to one that would be printed
ON_MINOR = 1.2  # pixels between a minor tick and its place on a log scale
CONFUSED = ("0689", "17", "38", "56", "27")  # digits that small print mixes up


@dataclass(frozen=True, slots=True, eq=False)
class Ticks:
    """The evidence for one axis."""

    direction: Direction
    labels: Sequence[Word]
    match: Match
    text_height: float
    extent: tuple[float, float]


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
    if kind == "date" or (kind is None and (fit is None or not fit.agrees.all())):
        dated = _fit(ticks, date_readings([word.text for word in ticks.labels]), (False,))
        if dated and dated.count >= (2 if kind else max(3, 0.75 * len(options))):
            return _continuous(ticks, dated, "date")
        timed = _fit(ticks, clock_readings([word.text for word in ticks.labels]), (False,))
        if kind is None and timed and timed.count == len(options) > 2:
            axis, doubt = _continuous(ticks, timed, "linear")
            return replace(axis, unit="h"), doubt
    if kind == "category" or (kind is None and may_be_categories and _are_categories(ticks, fit)):
        return _categories(ticks), "" if kind else _category_weakness(ticks)
    if fit is None and len(options) == 1:
        return _from_one_label(ticks)
    if fit is None:
        return Axis(), "could not be read"
    if kind is None and (broken := _broken(ticks, fit)):
        return broken, "is broken or uneven, and was read piece by piece"
    if _count_literal(ticks, fit) < min(0.5 * sum(map(bool, options)), MIN_LITERAL):
        return Axis(ticks=_ticks(ticks, np.full(len(options), np.nan))), "has labels that fit no scale"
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
            return Axis(scale, _ticks(ticks, np.array([value]))), "has one label, and was read from its minor ticks"
    return Axis(ticks=_ticks(ticks, np.array([np.nan])) if value is not None else ()), "could not be read"


def _fit(ticks: Ticks, options: Sequence[Sequence[Reading]], logs: Sequence[bool]) -> Fit | None:
    tolerance = TOLERANCE[ticks.direction] * ticks.text_height
    return fit_scale(ticks.match.places, options, tolerance, RISING[ticks.direction], logs)


def _ticks(ticks: Ticks, values: Floats) -> tuple[Tick, ...]:
    return tuple(
        Tick(
            float(place),
            word.text,
            value_of(word.text) if np.isnan(value) else float(value),
            word.box if word.box.area else None,
            not np.isnan(value),
        )
        for place, word, value in zip(ticks.match.places, ticks.labels, values, strict=True)
    )


def _continuous(ticks: Ticks, fit: Fit, kind: ScaleKind) -> tuple[Axis, str]:
    places, height = ticks.match.places, ticks.text_height
    straight = np.log10(fit.values) if fit.log else fit.values
    line, is_marked = _exact_line(ticks, straight, fit.agrees)
    origin, slope = line.origin, line.slope
    least = MARK_SIGMA * (not ticks.match.exact) if is_marked else LABEL_SIGMA * height
    sigma = np.hypot(line.scatter / np.sqrt(len(line.misses)), least)
    ends = np.array([np.nanmin(straight), np.nanmax(straight)])[:: 1 if slope > 0 else -1]
    values = 10.0**ends if fit.log else ends
    scale = Scale(kind, tuple((origin + slope * ends).tolist()), tuple(values.tolist()), float(sigma))
    axis = Axis(scale, _ticks(ticks, fit.values))
    if median(line.misses) > max(MAX_RESIDUAL * np.ptp(places[fit.agrees]), 1.0 if is_marked else 0.2 * height):
        return axis, "has ticks that lie off its scale"
    return axis, "" if kind == "date" else _weakness(ticks, fit)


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


def _weakness(ticks: Ticks, fit: Fit) -> str:
    """Whether so many labels were overruled or mended that the scale may be wrong."""
    literal, numbers = _count_literal(ticks, fit), sum(bool(readings(word.text)) for word in ticks.labels)
    if literal < numbers and (literal < MIN_LITERAL or literal <= numbers / 2):
        return "rests on few labels, and others disagree with them"
    if literal < fit.count and fit.slope * RISING[ticks.direction] < 0:  # as it seems to where minus signs were lost
        return "runs backward, and not all its labels agree as they were read"
    zeros = np.array([fit.log and word.text == "0" for word in ticks.labels])  # a ring is never read surely
    if len(believed := np.flatnonzero((_believed(ticks, fit) | zeros) & ~fit.agrees)):
        return f'disagrees with its label "{ticks.labels[believed[0]].text}"'
    if fit.count == 2:
        pair = [word for word, agrees in zip(ticks.labels, fit.agrees, strict=True) if agrees and word.box.area]
        if pair and fit.slope * RISING[ticks.direction] < 0:
            return "rests on two labels that run backward"
        if any(word.confidence < LEGIBLE and len(word.text) > 1 for word in pair):
            return "rests on two labels that are hard to read"
    return ""


def _count_literal(ticks: Ticks, fit: Fit) -> int:
    """How many labels agree with a fit just as they were read."""
    return sum(
        any(
            reading.cost < ALTERNATIVE and abs(reading.value - value) <= 0.51 * reading.unit + 1e-9 * abs(value)
            for reading in readings(word.text)
        )
        for word, value in zip(ticks.labels, fit.values, strict=True)
    )


def _believed(ticks: Ticks, fit: Fit) -> np.ndarray:
    """Which labels are sure, and say something that is not the scale's value misread."""
    expected = fit.value(ticks.match.places)
    believed = []
    for word, value, agreed in zip(ticks.labels, expected, fit.values, strict=True):
        said = value_of(word.text)
        overruled = said is not None and (
            np.isnan(agreed) or (fit.count < 4 and abs(said - agreed) > 1e-8 + 0.1 * abs(agreed))
        )
        believed.append(
            overruled and word.confidence >= SURE and not (fit.count >= 3 and _looks_like(word.text, value, fit))
        )
    return np.array(believed, bool)


def _looks_like(text: str, value: float, fit: Fit) -> bool:
    """Whether a label differs from a value by a lost mark, a lost digit, or one digit that is easily confused."""
    digits = "".join(filter(str.isdigit, plain(text)))
    decimals = len(plain(text).partition(".")[2])
    step = 10 ** np.floor(np.log10(value) + 0.01) if fit.log else np.abs(np.diff(fit.values[fit.agrees])).min()
    origin = 0.0 if fit.log else np.nanmin(fit.values)
    nearest = origin + round((value - origin) / step) * step if step else value
    if abs(nearest - value) > ROUND * (value if fit.log else step):
        return False
    wanted = f"{abs(nearest):.{decimals}f}".replace(".", "")
    if len(digits) != len(wanted):
        return 0 < len(wanted) - len(digits) <= 2 and digits in wanted and len(digits) > 1
    differing = [(a, b) for a, b in zip(digits, wanted, strict=True) if a != b]
    return not differing or (
        len(differing) == 1 and len(digits) > 1 and any(set(differing[0]) <= set(group) for group in CONFUSED)
    )


def _are_categories(ticks: Ticks, fit: Fit | None) -> bool:
    numbers = [value_of(word.text) for word in ticks.labels]
    wordy = sum(not readings(word.text, word.alternatives) and word.confidence > 0.8 for word in ticks.labels)
    if len(numbers) == 1 and numbers[0] is not None and (ticks.direction == "y" or "^" in ticks.labels[0].text):
        return False
    if fit and fit.score > MENDED_THREE and fit.agrees.all() and len(numbers) > 2 and not _named_end(ticks):
        steps = np.diff([number for number in numbers if number is not None])
        in_order = (steps > 0).all() or (steps < 0).all()  # as categories are; a lost sign upsets the order
        return bool(in_order and _believed(ticks, fit).any() and _is_even(ticks))
    if fit is None or numbers.count(None) > 0.5 * len(numbers):
        return bool(numbers)
    if not _is_even(ticks):
        return fit.count < 3 and len(numbers) > 3
    odd = _believed(ticks, fit)
    agreeing = np.flatnonzero(fit.agrees)
    at_ends = odd[: agreeing[0] + 1].any() or odd[agreeing[-1] :].any()
    return bool(
        at_ends
        or odd.sum() > 0.25 * len(odd)
        or fit.count < MIN_AGREEING * len(odd)
        or (wordy and fit.count < 4)
        or _named_end(ticks)
    )


def _named_end(ticks: Ticks) -> bool:
    """Whether a word such as "Control" or ">10" stands in line with the numbers."""
    ends = (ticks.labels[0], ticks.labels[-1])
    return any(
        word.confidence >= SURE and _is_no_number(word) and re.search(r"^[<>≤≥]|\d\+$|[^\W\d]{2}", word.text)
        for word in ends
    )


def _category_weakness(ticks: Ticks) -> str:
    """Numbers count as categories because they fit no scale; that is only believable at even ticks."""
    numbers = sum(value_of(word.text) is not None for word in ticks.labels)
    if numbers >= 0.5 * len(ticks.labels) and not _is_even(ticks):
        return "has numbers that fit no scale, and were taken as categories"
    if sum("10^" in word.text and not parse(word.text) for word in ticks.labels) > 0.25 * len(ticks.labels):
        return "has powers that could not be read, and were taken as categories"
    return ""


def _is_even(ticks: Ticks) -> bool:
    steps = np.diff(ticks.match.places)
    return len(steps) < 2 or bool(np.ptp(steps) <= max(EVEN * steps.mean(), 0.5 * ticks.text_height))


def _is_no_number(word: Word) -> bool:
    return not parse(word.text) and not LETTERS_FOR_DIGIT.fullmatch(word.text)


def _categories(ticks: Ticks) -> Axis:
    places = ticks.match.places
    keep = np.r_[True, np.diff(places) > 0]
    found = tuple(
        Tick(float(place), word.text, value_of(word.text), word.box if word.box.area else None)
        for place, word, kept in zip(places, ticks.labels, keep, strict=True)
        if kept
    )
    pixels = [tick.pixel for tick in found]
    if len(pixels) == 1:
        pixels.append(pixels[0] + ticks.extent[1] - ticks.extent[0])
    return Axis(Scale("category", tuple(pixels), tuple(map(float, range(len(pixels))))), found)


def _broken(ticks: Ticks, fit: Fit) -> Axis | None:
    """A scale in pieces, where sure labels beyond the fit's ends carry on in order but at another rate."""
    agreeing = np.flatnonzero(fit.agrees)
    odd = _believed(ticks, fit) & ~fit.agrees
    if odd.sum() < 2:
        odd[agreeing[0] : agreeing[-1]] = False
    values = np.where(odd, [value_of(word.text) or 0.0 for word in ticks.labels], fit.values)
    known = ~np.isnan(values)
    if not odd.any() or abs(np.sign(np.diff(values[known])).sum()) != known.sum() - 1:
        return None
    log = fit.log and fit.count > 2 and _grows_by_factors(values[known])
    known &= (values > 0) | (not log)
    places, straight = ticks.match.places[known], np.log10(values[known]) if log else values[known]
    if (np.diff(places) <= 0).any():
        return None
    knots = _knots(places, straight)
    scale = Scale(
        "log" if log else "linear",
        tuple(knots[:, 0].tolist()),
        tuple((10.0 ** knots[:, 1] if log else knots[:, 1]).tolist()),
        BROKEN_SIGMA,
    )
    return Axis(scale, _ticks(ticks, np.where(known, values, np.nan)))


def _grows_by_factors(values: Floats) -> bool:
    """Whether labels are spaced as a log axis's are, and not mostly by one step."""
    steps = np.abs(np.diff(values))
    return bool(np.isclose(steps, median(steps)).mean() < MIN_AGREEING)


def _knots(places: Floats, values: Floats) -> Floats:
    """A knot at every tick. Across a jump, each neighbouring piece keeps its own rate as far as the middle."""
    rates = np.diff(values) / np.diff(places)
    knots = [(places[0], values[0])]
    for i, rate in enumerate(rates):
        steady = [rates[j] for j in (i - 1, i + 1) if 0 <= j < len(rates)]
        if len(rates) > 2 and abs(rate) > JUMP * max(map(abs, steady)):
            before, after = steady[0], steady[-1]
            half = 0.48 * (places[i + 1] - places[i])
            knots += [
                (places[i] + half, values[i] + before * half),
                (places[i + 1] - half, values[i + 1] - after * half),
            ]
        knots.append((places[i + 1], values[i + 1]))
    return np.array(knots)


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
