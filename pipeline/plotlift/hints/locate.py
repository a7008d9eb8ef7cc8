"""Between places in the picture and the series and points of a reading, both ways."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Point
from plotlift.model.series import Plot, Series

SAME_PLACE = 0.05  # pixels; positions are stored to a hundredth
SAMPLED_POINTS = 24  # of a series' points, spread along it, that stand for them all


class Address(NamedTuple):
    plot: int
    series: int


def positions(series: Series) -> NDArray[np.float64]:
    return np.array([(mark.x, mark.y) for mark in series.marks], float).reshape(-1, 2)


def distances_to_steps(points: NDArray[np.float64], place: Point) -> NDArray[np.float64]:
    """From a place to each straight step between neighbouring points."""
    starts, steps = points[:-1], np.diff(points, axis=0)
    share = ((place - starts) * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), np.finfo(float).eps)
    return np.linalg.norm(starts + np.clip(share, 0, 1)[:, None] * steps - place, axis=1)


def distances(series: Series, places: Sequence[Point]) -> list[float]:
    """A line is met anywhere along it, as its vertices differ from one tracing to the next."""
    points = positions(series)
    if series.kind in ("line", "area") and len(points) > 1:
        return [float(distances_to_steps(points, place).min()) for place in places]
    return [float(np.linalg.norm(points - place, axis=1).min(initial=np.inf)) for place in places]


def _every_series(plots: Sequence[Plot]) -> list[tuple[Address, Series]]:
    return [(Address(i, j), series) for i, plot in enumerate(plots) for j, series in enumerate(plot.series)]


def find_series(
    plots: Sequence[Plot], place: Point, reach: float, named: str | None = None, but: Address | None = None
) -> Address | None:
    """The series nearest to a place, if within reach and, where a name is given, of that name."""
    named_so = (each for each in _every_series(plots) if each[0] != but and named in (None, each[1].name))
    gap, address = min(((distances(series, [place])[0], at) for at, series in named_so), default=(np.inf, None))
    return address if gap <= reach else None


def count_marks(series: Series, place: Point, reach: float) -> int:
    """A line's vertices crowd anywhere, so only one at the very place counts."""
    gaps = np.linalg.norm(positions(series) - place, axis=1)
    return int((gaps <= (SAME_PLACE if series.kind == "line" else reach)).sum())


def find_mark(series: Series, place: Point, reach: float) -> int | None:
    gaps = np.linalg.norm(positions(series) - place, axis=1)
    return int(gaps.argmin()) if gaps.min(initial=np.inf) <= reach else None


def find_plot(plots: Sequence[Plot], place: Point, reach: float, second: bool) -> int | None:
    """The panel centred on a place, or else the innermost around it."""
    boxes = {index: plot.panel.box for index, plot in enumerate(plots) if plot.panel.second == second}
    near = [
        (dist(box.centre, place) > reach, box.distance_to(place), box.area, index)
        for index, box in boxes.items()
        if box.distance_to(place) <= reach
    ]
    return min(near)[-1] if near else None


def anchor(plots: Sequence[Plot], address: Address) -> Point:
    """A point of the series that lies far from every other series, by which an edit can name it."""
    marks = plots[address.plot].series[address.series].marks
    trials = [(mark.x, mark.y) for mark in marks[:: max(len(marks) // SAMPLED_POINTS, 1)]]
    clearance = np.full(len(trials), np.inf)
    for at, other in _every_series(plots):
        if at != address:
            clearance = np.minimum(clearance, distances(other, trials))
    return trials[int(clearance.argmax())]
