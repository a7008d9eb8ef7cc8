"""Confidence limits that are drawn as a line to either side of a series. They become its band."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from plotlift.model.series import Plot, Series
from plotlift.stages.series.survival import is_staircase

Floats = NDArray[np.float64]

MAX_LINES = 30  # each three are looked at
SAME_COLOUR = 40  # levels
SAME_ENDS = 0.08  # of the series' width
SAME_WIDTH = 1.25  # wider over narrower
BETWEEN = 0.95  # share of the series that lies between its limits
LOPSIDED = 2.5  # the farther limit's distance over the nearer one's; those of a survival curve may be more so
PLACES = 60


def with_limits(plot: Plot) -> Plot:
    """Limits are a pair in one style, slighter than the series' line. If they have a name, it is one for both."""
    lines = {i: series for i, series in enumerate(plot.series) if _runs_across(series)}
    if not 3 <= len(lines) <= MAX_LINES:
        return plot
    bare = [i for i, series in lines.items() if series.kind == "line" and not (series.spread or series.style.marker)]
    pairs = [(a, b) for a, b in combinations(bare, 2) if _are_alike(lines[a], lines[b])]
    offers = sorted(
        (cost, middle, a, b)
        for a, b in pairs
        for middle, series in lines.items()
        if middle not in (a, b) and _may_have(series, lines[a], lines[b])
        if (cost := _cost(series, lines[a], lines[b])) < np.inf
    )
    banded: dict[int, Series] = {}
    limits: set[int] = set()
    for _, middle, a, b in offers:
        if not {middle, a, b} & {*banded, *limits}:
            banded[middle] = _with_band(lines[middle], lines[a], lines[b])
            limits |= {a, b}
    others = Counter(i in limits for pair in pairs if limits & set(pair) for i in pair if i not in banded)
    if others[False]:  # more lines of their style make a family of curves
        return plot
    return replace(plot, series=tuple(banded.get(i, each) for i, each in enumerate(plot.series) if i not in limits))


def _runs_across(series: Series) -> bool:
    is_line = series.kind == "line" or (series.kind == "points" and bool(series.style.dash))
    xs = np.array([mark.x for mark in series.marks])
    return is_line and len(xs) > 1 and np.abs(np.diff(xs)).sum() < (1 + SAME_ENDS) * np.ptp(xs)


def _are_alike(one: Series, other: Series) -> bool:
    thin, thick = sorted((one.style.width, other.style.width))
    same_pen = one.style.dash == other.style.dash and thick <= SAME_WIDTH * thin and _is_same_colour(one, other)
    return same_pen and (one.name == other.name or not (one.name and other.name))


def _is_same_colour(one: Series, other: Series) -> bool:
    return bool(np.abs(np.subtract(one.style.colour, other.style.colour)).max() < SAME_COLOUR)


def _may_have(series: Series, limit: Series, other: Series) -> bool:
    own, theirs = series.style, limit.style
    is_slighter = (
        (own.dash == "solid" != theirs.dash)
        or own.width > SAME_WIDTH * theirs.width
        or min(np.subtract(theirs.colour, own.colour)) > SAME_COLOUR / 2
    )
    is_grey = np.ptp(theirs.colour) < SAME_COLOUR / 2
    is_tint = np.corrcoef(own.colour, theirs.colour)[0, 1] > BETWEEN if np.ptp(own.colour) and not is_grey else is_grey
    is_own = is_tint if limit.name in ("", series.name) else limit.name == other.name
    return bool(is_slighter and is_own and not series.spread)


def _cost(series: Series, one: Series, other: Series) -> float:
    """How far the series is off the middle of two lines; infinite unless it runs between them from end to end."""
    courses = [_course(each) for each in (series, one, other)]
    ends = np.array([course[[0, -1], 0] for course in courses])
    gaps, slack = ends[1:] - ends[0], SAME_ENDS * np.ptp(ends[0])
    is_stepped = is_staircase(courses[0])
    if np.ptp(gaps[:, 1]) < slack and is_stepped:  # both stop where too few are left at risk
        gaps[:, 1] = gaps[:, 1].clip(0)
    if np.abs(gaps).max() > slack:
        return np.inf
    xs = np.linspace(ends[:, 0].max(), ends[:, 1].min(), PLACES)
    own, *limits = (np.interp(xs, *course.T) for course in courses)
    above, below = np.array([own - limits[0], limits[1] - own]) * np.sign((limits[1] - limits[0]).sum())
    near, far = sorted((above.mean(), below.mean()))
    if np.mean(np.minimum(above, below) > -0.5) < BETWEEN or far >= LOPSIDED * near and not is_stepped:
        return np.inf
    return float(np.abs(above - below).sum() / (above + below).sum())


def _course(series: Series) -> Floats:
    points = np.array([(mark.x, mark.y) for mark in series.marks])
    return points if points[0, 0] <= points[-1, 0] else points[::-1]


def _with_band(series: Series, one: Series, other: Series) -> Series:
    """A straight line gets a vertex wherever its limits bend. At a step, each corner has the limits of its tread."""
    marks, courses = list(series.marks), [_course(each) for each in (one, other)]
    if series.kind == "line" and len(marks) < len(courses[0]) / 2:
        xs = np.union1d(courses[0][:, 0].clip(*_course(series)[[0, -1], 0]), [mark.x for mark in marks])
        ys = np.interp(xs, *_course(series).T)
        marks = [replace(marks[0], x=x, y=y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
    xs = np.array([mark.x for mark in marks])
    xs += 0.05 * (np.sign(np.diff(xs, append=xs[-1]).round(2)) - np.sign(np.diff(xs, prepend=xs[0]).round(2)))
    edges = np.sort([np.interp(xs, *course.T) for course in courses], axis=0).T.tolist()
    last = max(course[-1, 0] for course in courses) + SAME_ENDS * np.ptp(xs)
    banded = (
        replace(mark, top=top, bottom=bottom) if mark.x < last else mark
        for mark, (top, bottom) in zip(marks, edges, strict=True)
    )
    words = one.name if one.name != series.name else ""
    return replace(series, marks=tuple(banded), spread="band", spread_words=words)
