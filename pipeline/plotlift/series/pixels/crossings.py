"""Where two lines of one colour meet, decides which goes on as which: each keeps its heading and its pen."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats
from plotlift.series.pixels.routes import Route
from plotlift.series.pixels.traits import colour_cost, line_cost

CONTACT = 2  # pixels between the ink of two routes in one column
HEADING_REACH, STYLE_REACH = 1.2, 6.0  # text heights of line, beside a contact
BEND_COST = 4.0  # for each radian
MARGIN = 0.15  # by which a swap must lower the cost
SAME_COLOUR = 1.5  # colour cost
ROUNDS = 2


def untangled(ground: Ground, routes: list[Route], colours: list[Floats]) -> list[Route]:
    routes = list(routes)
    pairs = [
        (i, j) for i, j in combinations(range(len(routes)), 2) if colour_cost(colours[i], colours[j]) < SAME_COLOUR
    ]
    for i, j in pairs * ROUNDS:
        for start, stop in list(_contacts(routes[i], routes[j])):
            if _should_swap(ground, (routes[i], routes[j]), start, stop):
                first, second, middle = routes[i], routes[j], (start + stop) / 2
                routes[i] = first.only(first.column < middle).followed_by(second.only(second.column >= middle))
                routes[j] = second.only(second.column < middle).followed_by(first.only(first.column >= middle))
    return routes


def _contacts(first: Route, second: Route) -> Iterator[tuple[int, int]]:
    """The first and the last column of each stretch where they touch."""
    columns, here, there = np.intersect1d(first.column, second.column, assume_unique=True, return_indices=True)
    apart = np.maximum(first.top[here] - second.bottom[there], second.top[there] - first.bottom[here])
    touching = columns[apart <= CONTACT]
    for stretch in np.split(touching, np.flatnonzero(np.diff(touching) > 4) + 1):
        if len(stretch):
            yield int(stretch[0]), int(stretch[-1])


def _should_swap(ground: Ground, pair: tuple[Route, Route], start: int, stop: int) -> bool:
    seen = [route.seen for route in pair]
    before = [_arm(ground, route.points[route.column < start][::-1]) for route in seen]
    after = [_arm(ground, route.points[route.column > stop]) for route in seen]
    trust = np.exp(-(stop - start) / (STYLE_REACH * ground.unit))  # a heading is forgotten along a shared stretch

    def cost(arriving: tuple[Floats, Floats] | None, leaving: tuple[Floats, Floats] | None) -> float:
        if arriving is None or leaving is None:
            return 0.0
        bend = np.arccos(np.clip(-arriving[0] @ leaving[0], -1, 1))
        return float(BEND_COST * trust * bend + line_cost(arriving[1], leaving[1]))

    if all(arm is None for arm in before) or all(arm is None for arm in after):
        return False
    if any(arm is None for arm in before) and any(arm is None for arm in after):
        return False
    kept = cost(before[0], after[0]) + cost(before[1], after[1])
    return cost(before[0], after[1]) + cost(before[1], after[0]) < kept - MARGIN


def _arm(ground: Ground, points: Floats) -> tuple[Floats, Floats] | None:
    """The heading and the traits of a line as it leaves a contact."""
    if len(points) < 3:
        return None
    distances = np.hypot(*(points - points[0]).T)
    far = points[np.argmax(distances >= min(HEADING_REACH * ground.unit, distances.max()))] - points[0]
    traits = ground.ink.traits_at(points[distances < STYLE_REACH * ground.unit]).mean(axis=0)
    return far / np.hypot(*far), traits
