"""Where two lines of one colour meet, decides which goes on as which: each keeps its heading and its pen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats
from plotlift.series.pixels.routes import Route
from plotlift.series.pixels.traits import colour_cost, line_cost

CONTACT = 2  # pixels between the ink of two routes in one column
SHORTFALL = 0.5  # text heights
HEADING_REACH, STYLE_REACH = 1.2, 6.0  # text heights of line, beside a contact
BEND_COST = 4.0  # for each radian
SHARP = 0.9  # radians; one corner is as likely as another
MARGIN = 0.15  # by which a swap must lower the cost
SAME_COLOUR = 1.5  # colour cost
ROUNDS = 2


@dataclass(frozen=True, eq=False)
class _Arm:
    """A line as it leaves a contact."""

    start: Floats
    heading: Floats
    traits: Floats


def untangled(ground: Ground, routes: list[Route], colours: list[Floats]) -> list[Route]:
    routes = list(routes)
    pairs = [
        (i, j) for i, j in combinations(range(len(routes)), 2) if colour_cost(colours[i], colours[j]) < SAME_COLOUR
    ]
    for i, j in pairs * ROUNDS:
        for start, stop in list(_contacts(*(_lengthened(ground, routes[k]) for k in (i, j)))):
            if _should_swap(ground, (routes[i], routes[j]), start, stop):
                first, second = routes[i], routes[j]
                cut = (start, stop) if stop - start < ground.unit else ((start + stop) // 2 + 1, (start + stop) // 2)
                routes[i], routes[j] = _spliced(first, second, *cut), _spliced(second, first, *cut)
    return routes


def _spliced(head: Route, tail: Route, start: int, stop: int) -> Route:
    return head.only(head.column < start).followed_by(tail.only(tail.column > stop))


def _lengthened(ground: Ground, route: Route) -> Route:
    """A line that stops just short of another may still go on as that one."""
    if not len(route):
        return route
    reach = round(SHORTFALL * ground.unit)
    steps = np.arange(-reach, len(route) + reach)
    longer = route.only(np.clip(steps, 0, len(route) - 1))
    slack = np.abs(steps - np.clip(steps, 0, len(route) - 1))
    return replace(longer, column=route.column[0] + steps, top=longer.top - slack, bottom=longer.bottom + slack)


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

    def cost(arriving: _Arm | None, leaving: _Arm | None) -> float:
        if arriving is None or leaving is None:
            return 0.0
        chord = leaving.start - arriving.start + 0.5 * ground.unit * (leaving.heading - arriving.heading)
        chord /= np.hypot(*chord) + 1e-6
        bend = np.arccos(np.clip([-arriving.heading @ chord, chord @ leaving.heading], -1, 1)).sum()
        return float(BEND_COST * trust * min(bend, SHARP) + line_cost(arriving.traits, leaving.traits))

    if all(arm is None for arm in before) or all(arm is None for arm in after):
        return False
    if any(arm is None for arm in before) and any(arm is None for arm in after):
        return False
    kept = cost(before[0], after[0]) + cost(before[1], after[1])
    return cost(before[0], after[1]) + cost(before[1], after[0]) < kept - MARGIN


def _arm(ground: Ground, points: Floats) -> _Arm | None:
    if len(points) < 3:
        return None
    distances = np.hypot(*(points - points[0]).T)
    far = points[np.argmax(distances >= min(HEADING_REACH * ground.unit, distances.max()))] - points[0]
    traits = ground.ink.traits_at(points[distances < STYLE_REACH * ground.unit]).mean(axis=0)
    return _Arm(points[0], far / np.hypot(*far), traits)
