"""Traces the lines of a plot area: first those that a legend promises, then whatever line ink is left."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.links import chord_support
from plotlift.stages.series.pixels.looks import Look, line_look, stroke_colour
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.rhythm import rhythm_along
from plotlift.stages.series.pixels.ridge import Ridge, with_missed
from plotlift.stages.series.pixels.routes import Route
from plotlift.stages.series.pixels.tracer import COLOUR_GATE, SOLID, Tracer
from plotlift.stages.series.pixels.traits import colour_cost, line_colour_cost, pen_cost, typical

NEW_COLOUR = 1.6  # colour cost from every known look at which ink starts a look of its own
LEAST_NAMED = 0.7  # text heights of gain that show a promised line
LEAST_COLOUR = 3.0  # text heights of line ink that make a colour which no legend promised
LEAST_PIECE = 1.5  # text heights of gain that make a piece of a line
STRAIGHT = 0.85  # share of a chord between two markers that lies on a line
APART = 0.12  # share of a nameless line's columns that must show clear of those found before it
MOST_CURVES = 40

Taken = list[NDArray[np.bool_]]  # for each line traced so far, its pixels of the ridge


@dataclass(frozen=True, eq=False)
class Curve:
    look: Look
    route: Route
    traits: Floats


def trace_curves(
    plot: PlotInk, ridge: Ridge, promised: list[Look], known: list[tuple[Look, Floats]], spare: list[Look]
) -> list[Curve]:
    """`known` holds lines that markers have placed already, with their vertices.

    `spare` looks show no line in the legend, but may name one that is left over.
    """
    looks = promised + [look for look, _ in known]
    found = _new_colours(ridge, looks, plot.unit)
    if sought := promised + found:
        ridge = with_missed(plot, ridge, sought, [look for look, _ in known])
    if not len(ridge.rows) or not looks + found:
        return []
    tracer = Tracer(plot, ridge, looks + found)
    placed = [_joining_ink(tracer, len(promised) + number, points) for number, (_, points) in enumerate(known)]
    named = _promised_routes(tracer, len(promised), placed)
    taken = [*placed, *(tracer.ink_of(route) for route in named.values()), _upright_ink(plot, ridge)]
    if any(look.entries for look in promised) or known:
        taken.append(~plot.on_line[ridge.rows, ridge.columns])  # beside such series it is mostly furniture
    traced = [*named.items(), *_other_routes(tracer, taken)]
    curves = [_curve(plot, tracer.looks[i], route) for i, route in traced if route.own.any()]
    return _rematched(plot, curves, promised + spare)


def _joining_ink(tracer: Tracer, index: int, markers: Floats) -> NDArray[np.bool_]:
    """Of the line that joins some markers, which may be drawn curved."""
    straight = tracer.ink_near(markers)
    if len(markers) < 3 or chord_support(tracer.plot, markers[:-1], markers[1:]).min() > STRAIGHT:
        return straight
    if (route := tracer.route(index, [], 0.1, True, markers)) is None:
        return straight
    return straight | tracer.ink_of(route.only((route.column > markers[0, 0]) & (route.column < markers[-1, 0])))


def _upright_ink(plot: PlotInk, ridge: Ridge) -> NDArray[np.bool_]:
    """Of lines that mark an x: broken ones of some height, and solid ones that span the plot."""
    is_broken = ridge.traits[:, SOLID] < 0.5
    inked, broken = (np.bincount(ridge.columns, which) for which in (ridge.odds > 0.3, is_broken))
    columns = np.flatnonzero((inked > 0.9 * plot.box.height) | (broken > 0.45 * plot.box.height))
    return np.isin(ridge.columns, columns[:, None] + (-1, 0, 1))


def _curve(plot: PlotInk, look: Look, route: Route) -> Curve:
    firm = route.only(route.own >= median(route.seen.own))
    return Curve(look, route, typical(plot.ink.line_traits_at(firm.points)))


def _rematched(plot: PlotInk, curves: list[Curve], promised: list[Look]) -> list[Curve]:
    """A whole line shows its style far more surely than its pixels do, so the names are dealt out again."""
    costs = np.zeros((len(curves), len(promised)))
    for row, curve in enumerate(curves if promised else []):
        traits, rhythm = curve.traits, rhythm_along(plot.ink, curve.route.seen.points)
        is_short = 1 - min(curve.route.length / (0.6 * plot.box.width), 1)
        for column, look in enumerate(promised):
            cost = float(colour_cost(traits[channels.LINE_COLOUR], stroke_colour(look)))
            if look is curve.look:
                cost = min(cost, NEW_COLOUR)
            pen = 1.5 * (look.marker is not None) if look.line is None else 0.4 * float(pen_cost(traits, look.line))
            pen += 0 if look.rhythm is None else 0.4 * rhythm.unlike(look.rhythm)
            costs[row, column] = (
                cost + pen + 1.5 * is_short + 0.01 * (look is not curve.look) if cost < COLOUR_GATE else 1e3
            )
    names = {
        row: promised[column]
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if costs[row, column] < 1e3
    }
    return [Curve(names.get(row) or line_look(c.traits), c.route, c.traits) for row, c in enumerate(curves)]


def _new_colours(ridge: Ridge, known: list[Look], unit: float) -> list[Look]:
    """The commonest colours of line ink that no known look explains."""
    every = max(len(ridge.rows) // 500, 1)
    traits = ridge.traits[::every][ridge.odds[::every] > 0.35]
    for look in known:
        traits = traits[colour_cost(traits[:, channels.LINE_COLOUR], stroke_colour(look)) > NEW_COLOUR]
    costs = line_colour_cost(traits[:, None], traits)
    left, found = np.ones(len(traits), bool), []
    while left.any():
        close = (costs < 0.6) & left
        centre = int((close.sum(axis=1) * left).argmax())
        if close[centre].sum() * every < LEAST_COLOUR * unit:
            break
        found.append(line_look(typical(traits[close[centre]])))
        left &= costs[centre] > NEW_COLOUR
    return found


def _promised_routes(tracer: Tracer, count: int, placed: Taken) -> dict[int, Route]:
    """Lines of one colour share out its ink: the surest takes first, and then each is traced again given the others."""
    least = LEAST_NAMED * tracer.plot.unit
    first = {index: route for index in range(count) if (route := tracer.route(index, placed, least))}
    rivals = {index: (first.keys() - {index}) & set(np.flatnonzero(tracer.shares_colour(index))) for index in first}
    routes = {index: route for index, route in first.items() if not rivals[index]}
    order = sorted(set(first) - set(routes), key=lambda index: (-first[index].length, index))
    inks: dict[int, NDArray[np.bool_]] = {}
    given: dict[int, Taken] = {}
    for index in order + order:
        taken = [inks[k] & ~tracer.suits_better(index, k) for k in sorted(rivals[index]) if k in routes]
        if index in given and np.array_equal(given[index], taken):
            continue
        given[index] = taken
        routes.pop(index, None)
        if route := tracer.route(index, placed + taken, least) if taken else first[index]:
            routes[index], inks[index] = route, tracer.ink_of(route)
    return dict(sorted(routes.items()))


def _other_routes(tracer: Tracer, taken: Taken) -> list[tuple[int, Route]]:
    routes: list[tuple[int, Route]] = []
    taken, least = list(taken), LEAST_PIECE * tracer.plot.unit
    hopes = dict.fromkeys(range(len(tracer.looks)), np.inf)  # a look's gain only falls as ink is taken
    latest: dict[int, tuple[Route, NDArray[np.bool_]]] = {}
    while hopes and len(taken) < MOST_CURVES:
        index = max(hopes, key=hopes.__getitem__)
        if index in latest:
            route, ink = latest.pop(index)
            if _stands_apart(tracer, route, taken):
                routes.append((index, route))
            taken.append(ink)
            latest = {other: kept for other, kept in latest.items() if not (kept[1] & ink).any()}
        elif found := tracer.route(index, taken, least, any_pen=True):
            latest[index], hopes[index] = (found, tracer.ink_of(found)), found.length
        else:
            del hopes[index]
    return routes


def _stands_apart(tracer: Tracer, route: Route, taken: Taken) -> bool:
    """By ink that the network saw. The fringe of a thick line, or the blend of two lines, never leaves them."""
    spoken_for, cells = np.zeros(tracer.plot.is_open.shape, np.uint8), tracer.plot.ink.cells(route.points)
    spoken_for[tracer.ridge.rows, tracer.ridge.columns] = np.any(taken, axis=0)
    is_near = cv2.dilate(spoken_for, np.ones((5, 5), np.uint8))[cells] > 0
    apart = route.only(~is_near & tracer.plot.on_line[cells])
    return len(apart.seen) > APART * len(route.seen) and apart.length > 0.5 * tracer.plot.unit
