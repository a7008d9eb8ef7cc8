"""Traces the lines of a plot area: first those that a legend promises, then whatever line ink is left."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from plotlift.series.pixels import channels
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats
from plotlift.series.pixels.looks import Look, is_grey, line_look, stroke_colour
from plotlift.series.pixels.rhythm import rhythm_along
from plotlift.series.pixels.ridge import Ridge, find_ridge
from plotlift.series.pixels.routes import Route, Web, best_route, spin_web
from plotlift.series.pixels.strands import find_strands
from plotlift.series.pixels.traits import colour_cost, line_colour_cost, pen_cost, typical

COLOUR_GATE = 2.6  # colour cost beyond which ink cannot be a look's
RIVAL_MARGIN = 0.8  # colour cost by which ink may suit another look better and still be a candidate
NEW_COLOUR = 1.6  # colour cost from every known look at which ink starts a look of its own
LEAST_NAMED = 1.0  # text heights of gain that show a promised line
LEAST_COLOUR = 3.0  # text heights of line ink that make a colour which no legend promised
LEAST_PIECE = 1.3  # text heights of gain that make a piece of a line
ALONE, ALONE_DISCOUNT = 0.85, 0.45  # where ink of one colour has about one run a column it is one line, however broken
MOST_CURVES = 40
TAKEN_WIDTH = 3  # pixels around a traced line whose ink is spoken for
SHARED_GAIN, TAKEN_GAIN = 0.25, -0.15  # for each column of a line already traced: where lines run together, elsewhere


@dataclass(frozen=True, eq=False)
class Curve:
    look: Look
    route: Route

    @cached_property
    def traits(self) -> Floats:
        return typical(self.route.runs.traits)


@dataclass
class Tracer:
    ground: Ground
    ridge: Ridge
    looks: list[Look]
    taken: NDArray[np.uint8]  # for each pixel, how many traced lines pass it
    through: Floats = field(default_factory=lambda: np.empty((0, 2)))  # where a hint says that the line passes
    webs: dict[int, tuple[Web, Floats] | None] = field(default_factory=dict)

    def mark(self, points: Floats, change: int = 1) -> None:
        stroke = np.zeros_like(self.taken)
        cv2.polylines(stroke, [points.astype(np.int32)], False, 1, TAKEN_WIDTH - 1)
        self.taken = self.taken + stroke if change > 0 else self.taken - stroke

    def route(self, index: int, shared_gain: float = SHARED_GAIN, any_pen: bool = False) -> Route | None:
        """The best line of one look, given those traced so far."""
        if index not in self.webs:
            self.webs[index] = self._web(index)
        if (found := self.webs[index]) is None:
            return None
        web, fit = found
        runs = web.strands.runs
        taken = self.taken[self.ground.ink.cells(runs.points)] > 0
        shared = np.repeat(web.strands.shared, np.diff(web.strands.bounds))
        fresh = np.minimum(runs.odds / 0.6, 1) * runs.length * fit[int(any_pen)]
        gains = np.where(taken, np.minimum(fresh, np.where(shared, shared_gain, TAKEN_GAIN)), fresh)
        for point in self.through:
            gains[np.hypot(*(runs.points - point).T).argmin()] += self.ground.box.width
        return best_route(web, gains)

    def _web(self, index: int) -> tuple[Web, Floats] | None:
        """The strands of about this look's colour, and each run's fit: with and without regard to the pen."""
        costs = self._ridge_costs
        kept = costs[index] < np.minimum(costs.min(axis=0) + RIVAL_MARGIN, COLOUR_GATE)
        if not kept.any():
            return None
        strands = find_strands(self.ridge, kept)
        traits = strands.runs.traits
        colour = self._colour_costs(traits)
        pens = np.array([np.zeros(len(traits)) if k.line is None else pen_cost(traits, k.line) for k in self.looks])
        whole = colour + 0.6 * pens
        by_colour = np.maximum(1 - 0.15 * colour[index] - (colour[index] - colour.min(axis=0)), 0)
        by_pen = 0.35 + 0.65 * np.exp(whole.min(axis=0) - whole[index])
        web = spin_web(strands, self.ground.cover)
        is_alone = len(np.unique(strands.runs.column)) > ALONE * len(traits)
        line = self.looks[index].line
        solid = 1.0 if line is None else line[channels.LINE_DASH][channels.DASHES.index("solid")]
        return replace(web, costs=web.costs * (ALONE_DISCOUNT * (0.5 + solid / 2) if is_alone else 1)), np.array(
            [by_colour * by_pen, by_colour]
        )

    @cached_property
    def _ridge_costs(self) -> Floats:
        return self._colour_costs(self.ridge.traits)

    def _colour_costs(self, traits: Floats) -> Floats:
        return colour_cost(traits[:, channels.LINE_COLOUR], np.array([stroke_colour(k) for k in self.looks])[:, None])


def trace_curves(ground: Ground, ridge: Ridge, promised: list[Look], known: list[tuple[Look, Floats]]) -> list[Curve]:
    """`known` holds lines that markers have placed already, with their vertices."""
    looks = promised + [look for look, _ in known]
    found = _new_colours(ridge, looks, ground.unit)
    if sought := promised + [look for look in found if not is_grey(look.colour)]:
        ridge = find_ridge(ground, sought)
    if not len(ridge.rows):
        return []
    tracer = Tracer(ground, ridge, looks + found, np.zeros_like(ground.is_open, np.uint8))
    for _, points in known:
        tracer.mark(points)
    named = _promised_curves(tracer, len(promised))
    return _rematched(ground, named + _other_curves(tracer), promised)


def trace_through(ground: Ground, look: Look, through: Floats, known: list[Floats]) -> Curve | None:
    """The line of this look that passes as many of the points as it can."""
    tracer = Tracer(ground, find_ridge(ground, [look]), [look], np.zeros_like(ground.is_open, np.uint8), through)
    for points in known:
        tracer.mark(points)
    route = tracer.route(0, any_pen=True)
    return Curve(look, route) if route and route.gain > LEAST_NAMED * ground.unit else None


def _rematched(ground: Ground, curves: list[Curve], promised: list[Look]) -> list[Curve]:
    """A whole line shows its style far more surely than its strands do, so the names are dealt out again."""
    if not curves or not promised:
        return curves
    costs = np.zeros((len(curves), len(promised)))
    for row, curve in enumerate(curves):
        traits, rhythm = curve.traits, rhythm_along(ground.ink, curve.route.runs.points)
        for column, look in enumerate(promised):
            cost = float(colour_cost(traits[channels.LINE_COLOUR], stroke_colour(look)))
            pen = 0 if look.line is None else 0.4 * float(pen_cost(traits, look.line))
            pen += 0 if look.rhythm is None else 0.4 * rhythm.unlike(look.rhythm)
            is_short = 1 - min(curve.route.runs.length.sum() / (0.6 * ground.box.width), 1)
            costs[row, column] = (
                cost + pen + 1.5 * is_short + 0.01 * (look is not curve.look) if cost < COLOUR_GATE else 1e3
            )
    names = {
        row: promised[column]
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if costs[row, column] < 1e3
    }
    return [Curve(names.get(row) or line_look(curve.traits), curve.route) for row, curve in enumerate(curves)]


def _new_colours(ridge: Ridge, known: list[Look], unit: float) -> list[Look]:
    """The commonest colours of line ink that no known look explains."""
    every = max(len(ridge.rows) // 500, 1)
    traits = ridge.traits[::every][ridge.odds[::every] > 0.5]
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


def _promised_curves(tracer: Tracer, count: int) -> list[Curve]:
    """The surest line takes its ink first; then each line is traced again, given all the others."""
    first = {index: route for index in range(count) if (route := tracer.route(index))}
    order = sorted(first, key=lambda index: -first[index].gain)
    routes: dict[int, Route] = {}
    for index in order + order:
        if index in routes:
            tracer.mark(routes.pop(index).runs.points, -1)
        route = tracer.route(index)
        if route and route.gain > LEAST_NAMED * tracer.ground.unit:
            routes[index] = route
            tracer.mark(route.runs.points)
    return [Curve(tracer.looks[index], routes[index]) for index in sorted(routes)]


def _other_curves(tracer: Tracer) -> list[Curve]:
    curves: list[Curve] = []
    hopes = dict.fromkeys(range(len(tracer.looks)), np.inf)  # a look's gain only falls as ink is taken
    while hopes and len(curves) < MOST_CURVES:
        index = max(hopes, key=hopes.__getitem__)
        fresh = tracer.route(index, shared_gain=0, any_pen=True)
        if fresh is None or fresh.gain < LEAST_PIECE * tracer.ground.unit:
            del hopes[index]
            continue
        hopes[index] = fresh.gain
        if fresh.gain >= max(hopes.values()):
            route = tracer.route(index, any_pen=True) or fresh
            if np.isin(fresh.runs.centre, route.runs.centre).mean() < 0.5:
                route = fresh
            tracer.mark(route.runs.points)
            curves.append(Curve(line_look(typical(route.runs.traits)), route))
    return curves
