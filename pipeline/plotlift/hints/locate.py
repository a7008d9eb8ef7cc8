"""Between places in the picture and the series and points of a reading, both ways."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Point
from plotlift.model.series import Plot, Series

TIE = 0.05  # pixels; series whose distances differ by less pass the same place
ANCHOR_TRIALS = 24  # of a series' points, spread along it, among which to look for a lonely one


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


def _distances(series: Series, places: Sequence[Point]) -> list[float]:
    """A line is met anywhere along it, as its vertices differ from one tracing to the next."""
    points = positions(series)
    if series.kind == "line" and len(points) > 1:
        return [float(distances_to_steps(points, place).min()) for place in places]
    return [float(np.linalg.norm(points - place, axis=1).min(initial=np.inf)) for place in places]


def _every_series(plots: Sequence[Plot]) -> list[tuple[Address, Series]]:
    return [(Address(i, j), series) for i, plot in enumerate(plots) for j, series in enumerate(plot.series)]


def find_series(
    plots: Sequence[Plot], place: Point, reach: float, named: str | None = None, but: Address | None = None
) -> Address | None:
    """The series nearest to a place, if within reach. The name only settles a tie."""
    gaps = [(_distances(series, [place])[0], at, series.name) for at, series in _every_series(plots) if at != but]
    nearest = min((gap for gap, _, _ in gaps), default=np.inf)
    if nearest > reach:
        return None
    return min((name != named, gap, at) for gap, at, name in gaps if gap <= nearest + TIE)[2]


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
    trials = [(mark.x, mark.y) for mark in marks[:: max(len(marks) // ANCHOR_TRIALS, 1)]]
    clearance = np.full(len(trials), np.inf)
    for at, other in _every_series(plots):
        if at != address:
            clearance = np.minimum(clearance, _distances(other, trials))
    return trials[int(clearance.argmax())]
