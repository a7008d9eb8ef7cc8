"""Where two lines of one colour meet, decides which goes on as which: each keeps its heading and its pen."""

from cmath import phase
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations, product
from math import exp

import numpy as np

from plotlift.stages.series.pixels.ink import LINE_TRAITS, Floats
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.routes import Route
from plotlift.stages.series.pixels.traits import colour_cost, line_cost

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

    start: complex  # x + iy
    heading: complex
    traits: Floats


def untangled(plot: PlotInk, routes: list[Route], colours: list[Floats]) -> list[Route]:
    routes = list(routes)
    pairs = [
        (i, j) for i, j in combinations(range(len(routes)), 2) if colour_cost(colours[i], colours[j]) < SAME_COLOUR
    ]
    longer = cache(partial(_lengthened, plot))
    traits = cache(lambda route: plot.ink.traits_at(route.seen.points, LINE_TRAITS))
    tried: set[tuple[Route, Route]] = set()
    for i, j in pairs * ROUNDS:
        if (routes[i], routes[j]) in tried:
            continue
        tried.add((routes[i], routes[j]))
        for start, stop in list(_contacts(*(longer(routes[k]) for k in (i, j)))):
            if _should_swap(plot.unit, [(routes[k].seen, traits(routes[k])) for k in (i, j)], start, stop):
                first, second = routes[i], routes[j]
                cut = (start, stop) if stop - start < plot.unit else ((start + stop) // 2 + 1, (start + stop) // 2)
                routes[i], routes[j] = _spliced(first, second, *cut), _spliced(second, first, *cut)
    return routes


def _spliced(head: Route, tail: Route, start: int, stop: int) -> Route:
    return head.only(head.column < start).followed_by(tail.only(tail.column > stop))


def _lengthened(plot: PlotInk, route: Route) -> Route:
    """A line that stops just short of another may still go on as that one."""
    if not len(route):
        return route
    reach = round(SHORTFALL * plot.unit)
    steps = np.arange(-reach, len(route) + reach)
    longer = route.only(np.clip(steps, 0, len(route) - 1))
    slack = np.abs(steps - np.clip(steps, 0, len(route) - 1))
    return replace(longer, column=route.column[0] + steps, top=longer.top - slack, bottom=longer.bottom + slack)


def _contacts(first: Route, second: Route) -> Iterator[tuple[int, int]]:
    """The first and the last column of each stretch where they touch."""
    if not len(first) or not len(second):
        return
    columns = np.arange(max(first.column[0], second.column[0]), min(first.column[-1], second.column[-1]) + 1)
    here, there = columns - first.column[0], columns - second.column[0]
    apart = np.maximum(first.top[here] - second.bottom[there], second.top[there] - first.bottom[here])
    if len(touching := columns[apart <= CONTACT]):
        breaks = np.flatnonzero(touching[1:] - touching[:-1] > 4)
        yield from zip(touching[[0, *breaks + 1]].tolist(), touching[[*breaks, -1]].tolist(), strict=True)


def _should_swap(unit: float, pair: list[tuple[Route, Floats]], start: int, stop: int) -> bool:
    """`pair` has the seen part of each route, and its traits in each column."""
    before, after = [], []
    for seen, traits in pair:
        first, last = seen.column.searchsorted([start, stop + 1])
        before.append(_arm(unit, seen.points[:first][::-1], traits[:first][::-1]))
        after.append(_arm(unit, seen.points[last:], traits[last:]))
    if not any(before) or not any(after) or not (all(before) or all(after)):
        return False
    trust = exp(-(stop - start) / (STYLE_REACH * unit))  # a heading is forgotten along a shared stretch
    saved = 0.0
    for (i, arriving), (j, leaving) in product(enumerate(before), enumerate(after)):
        if arriving and leaving:
            bend = min(_bend(unit, arriving, leaving), SHARP)
            saved += (1 if i == j else -1) * (
                BEND_COST * trust * bend + float(line_cost(arriving.traits, leaving.traits))
            )
    return saved > MARGIN


def _bend(unit: float, arriving: _Arm, leaving: _Arm) -> float:
    """In radians."""
    chord = leaving.start - arriving.start + 0.5 * unit * (leaving.heading - arriving.heading)
    return abs(phase(-chord / arriving.heading)) + abs(phase(chord / leaving.heading))


def _arm(unit: float, points: Floats, traits: Floats) -> _Arm | None:
    if len(points) < 3:
        return None
    places = points[: int(STYLE_REACH * unit) + 2] @ (1, 1j)  # they are at least a column apart
    distances = np.abs(places - places[0])
    far = complex(places[np.argmax(distances >= min(HEADING_REACH * unit, distances.max()))] - places[0])
    is_near = distances < STYLE_REACH * unit
    return _Arm(complex(places[0]), far / abs(far), is_near @ traits[: len(places)] / np.count_nonzero(is_near))
