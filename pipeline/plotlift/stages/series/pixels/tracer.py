"""Weighs every pixel for a line of a given look, and follows the line. Gains and tolls are in columns of clear line."""

from dataclasses import dataclass, fields
from functools import cached_property, reduce
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats, Indices
from plotlift.stages.series.pixels.looks import Look, stroke_colour
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.ridge import Ridge
from plotlift.stages.series.pixels.routes import SEEN, Map, Route, along_ink, best_route, run_breaks
from plotlift.stages.series.pixels.traits import colour_cost, pen_cost

COLOUR_GATE = 2.6  # colour cost beyond which ink cannot be a look's
RIVAL = 1.6  # colour cost within which two looks vie for the same ink
BLEND_COST = 1.2  # colour cost within which ink is a blend of two looks
LOOSE_FIT = 0.45  # of the gain, for ink that has a look's colour blended or faded
SAME_HUE = 0.985  # cosine
HAIRLINE = 1.7  # pixels
MOST_BLENDED = 8  # looks; among more, any colour is some blend
CLEAR = 0.6  # probability of a line from which a pixel counts in full
ANY_PEN = 0.8  # cost of a pen that no look has
OTHER_PEN = 0.22  # of the gain, for ink that suits another look's dash or width far better
PEN_MARGIN = 0.4  # of the gain
STEEP = 5  # pixels of own ink in a column from which climbing through it gains
CLIMB_GAIN, CLIMB_TOLL = 0.3, 0.03  # for each pixel
LEAP = 1.6  # times the toll, for moving up or down where the line does not show
TAKEN_TOLL = 0.07  # more, along a line of the same colour, whose fringe would else lure it on
COVERED_TOLL = 0.07  # for each pixel beneath other ink
PAPER_TOLL, GAP_TOLL = 4.0, 0.45  # for each pixel of bare paper: anywhere, and beside the dashes of a broken line
ALONE = 1.25  # runs of ink of one colour for each column, below which it is one line however broken
ALONE_DISCOUNT = 0.25
GAP_REACH = 0.7  # text heights from a dash
FRAME_COVER = 0.92  # how surely a line may run unseen along the foot or the top of the plot area
TAKEN_REACH = 1  # pixels around a traced line's ink that are spoken for
SOLID = channels.LINE_DASH.start + channels.DASHES.index("solid")


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class _LineInk:
    """The pixels that have some of a look's colour, column by column."""

    columns: Indices
    rows: Indices
    shares: Floats  # how much each is the line's
    fresh: Floats  # the same up to 1, less for another pen, and 0 where it is taken
    gains: Floats
    is_dash: NDArray[np.bool_]

    def only(self, kept: NDArray[np.bool_]) -> "_LineInk":
        return _LineInk(*(getattr(self, each.name)[kept] for each in fields(self)))

    def steep(self) -> Floats:
        """The gain that each shares with a stretch of its column. The runs are laid end to end, a pixel apart."""
        places = np.arange(len(self.rows))
        places[1:] += np.cumsum(run_breaks(self.columns, self.rows))
        strip = np.zeros((1, places[-1] + 1), np.float32)
        strip[0, places] = self.gains
        opened = cv2.morphologyEx(strip, cv2.MORPH_OPEN, np.ones((1, STEEP), np.uint8), borderValue=0)
        return np.asarray(opened[0, places], np.float32)


@dataclass
class Tracer:
    plot: PlotInk
    ridge: Ridge
    looks: list[Look]

    def route(
        self, index: int, taken: list[NDArray[np.bool_]], least: float, any_pen: bool = False, through: ArrayLike = ()
    ) -> Route | None:
        """The best line of one look, if it gains enough from the ink that is not taken."""
        ink = self._ink_for(index, taken, any_pen)
        counted = ink.only(ink.fresh > SEEN)
        if counted.gains.sum() < 1.5 * least:
            return None
        left, right, margin = int(counted.columns[0]), int(counted.columns[-1]) + 1, round(3 * self.plot.unit)
        top, bottom = max(int(counted.rows.min()) - margin, 0), int(counted.rows.max()) + margin
        ink = ink.only((ink.columns >= left) & (ink.columns < right) & (ink.rows >= top) & (ink.rows < bottom))
        cells, shows = (ink.columns - left, ink.rows - top), ink.shares > SEEN

        dashes = cells[0][ink.is_dash], cells[1][ink.is_dash]
        across = self._tolls(index, (slice(left, right), slice(top, bottom)), dashes)
        across[cells] = across[cells] * (1 - np.minimum(3 * ink.fresh, 1)) - TAKEN_TOLL * (shows & (ink.fresh == 0))
        upright = LEAP * across - CLIMB_TOLL
        upright[cells] += CLIMB_GAIN * ink.steep()
        across[cells] += ink.gains
        for x, y in np.reshape(through, (-1, 2)) - 0.5:
            nearest = ((counted.columns - x) ** 2 + (counted.rows - y) ** 2).argmin()
            across[counted.columns[nearest] - left, counted.rows[nearest] - top] += self.plot.box.width
        gain, start, turns = best_route(across, upright)
        if gain < least:
            return None
        route = along_ink(left + start, top + turns, ink.columns[shows], ink.rows[shows], ink.shares[shows])
        return route if route.own.any() else None

    def _ink_for(self, index: int, taken: list[NDArray[np.bool_]], any_pen: bool) -> _LineInk:
        ridge, line, (own, shares) = self.ridge, self.looks[index].line, self._shares[index]
        fresh = np.minimum(shares, 1) * (1 if any_pen else self._by_pen[index][own])
        if taken:
            fresh *= ~reduce(np.logical_or, taken)[own]
        may_break = any_pen or line is None or line[SOLID] < 0.7
        is_dash = (fresh > 0.3) & (ridge.traits[own, SOLID] < 0.5) & may_break
        return _LineInk(ridge.columns[own], ridge.rows[own], shares, fresh, fresh * ~ridge.is_stem[own], is_dash)

    def _tolls(self, index: int, window: tuple[slice, slice], dashes: tuple[Indices, Indices]) -> Map:
        """As negative gains, for the pixels of a window if none had the line's ink. Gaps beside `dashes` are cheap."""
        bare, discount = self._bare[window], ALONE_DISCOUNT if self._is_alone[index] else 1
        tolls = -PAPER_TOLL * discount * bare
        if len(dashes[0]):
            side, is_dash = 2 * round(GAP_REACH * self.plot.unit) + 1, np.zeros(bare.shape, np.uint8)
            is_dash[dashes] = 1
            cv2.copyTo(-GAP_TOLL * discount * bare, cv2.dilate(is_dash, np.ones((side, side), np.uint8)), tolls)
        tolls -= self._covered_tolls[window]
        return tolls

    def ink_of(self, route: Route) -> NDArray[np.bool_]:
        """Which pixels of the ridge a route passes."""
        seen, count = route.seen, self.plot.is_open.shape[1] + 2
        top, bottom = np.full(count, np.inf, np.float32), np.full(count, -np.inf, np.float32)
        top[seen.column + 1], bottom[seen.column + 1] = seen.top, seen.bottom
        rows, columns = self.ridge.rows.astype(np.float32), self.ridge.columns
        passed = (rows >= top[1:].take(columns) - TAKEN_REACH) & (rows <= bottom[1:].take(columns) + TAKEN_REACH)
        for side in (0, 2):
            passed |= (rows > top[side:].take(columns)) & (rows < bottom[side:].take(columns))
        return np.asarray(passed)

    def ink_near(self, points: Floats) -> NDArray[np.bool_]:
        """Which pixels of the ridge lie on the line through some vertices."""
        stroke = np.zeros(self.plot.is_open.shape, np.uint8)
        cv2.polylines(stroke, [points.astype(np.int32)], False, 1, 2 * TAKEN_REACH + 1)
        return np.asarray(stroke[self.ridge.rows, self.ridge.columns] > 0)

    def suits_better(self, index: int, other: int) -> NDArray[np.bool_]:
        """Which pixels of the ridge have far more of one look's pen than of another's."""
        return np.asarray(self._by_pen[index] > self._by_pen[other] + PEN_MARGIN)

    def shares_colour(self, index: int) -> NDArray[np.bool_]:
        """Which looks could claim much of the same ink."""
        return np.asarray(colour_cost(self._colours, self._colours[index]) < RIVAL)

    @cached_property
    def _colours(self) -> Floats:
        return np.array([stroke_colour(look) for look in self.looks], np.float32)

    @cached_property
    def _colour_costs(self) -> Floats:
        return colour_cost(self.ridge.traits[:, channels.LINE_COLOUR], self._colours[:, None])

    @cached_property
    def _shares(self) -> list[tuple[Indices, Floats]]:
        """For each look: the pixels of the ridge that have some of its colour, and how much each is its line's."""
        shares = self._by_colour * self.ridge.odds / CLEAR
        return [(np.flatnonzero(each > 0), each[each > 0]) for each in shares]

    @cached_property
    def _by_colour(self) -> Floats:
        costs = self._colour_costs
        fits = np.maximum(1 - 0.15 * costs - (costs - costs.min(axis=0)), 0) * (costs < COLOUR_GATE)
        return np.asarray(np.maximum(fits, LOOSE_FIT * (self._in_blend() | self._in_faded())))

    def _in_blend(self) -> NDArray[np.bool_]:
        """Two thin lines that run together show a blend of their colours."""
        found = np.zeros(self._colour_costs.shape, bool)
        named = [index for index, look in enumerate(self.looks) if look.entries]
        if 1 < len(named) <= MOST_BLENDED:
            odd = np.flatnonzero(self._colour_costs[named].min(axis=0) > BLEND_COST)
            colours = self.ridge.traits[odd, channels.LINE_COLOUR]
            for pair in combinations(named, 2):
                blends = np.linspace(self._colours[pair[0]], self._colours[pair[1]], 7)[2:-2, None]
                found[np.ix_(pair, odd[colour_cost(colours, blends).min(axis=0) < BLEND_COST])] = True
        return found

    def _in_faded(self) -> NDArray[np.bool_]:
        """A hairline's depth of colour wavers, and only its hue is sure. That tells nothing among a legend's shades."""
        hues, seen = (_unit(1.02 - c) for c in (self._colours, self.ridge.traits[:, channels.LINE_COLOUR]))
        is_named = np.array([bool(look.entries) for look in self.looks])
        has_rival = (
            (hues @ hues.T > SAME_HUE) & is_named & (colour_cost(self._colours[:, None], self._colours) > 0.5)
        ).any(axis=1)
        is_thin = self.ridge.traits[:, channels.LINE_WIDTH] < np.log(HAIRLINE)
        return np.asarray(
            (hues @ seen.T > SAME_HUE) & is_thin & ~has_rival[:, None] & (self._colour_costs < 1.5 * COLOUR_GATE)
        )

    @cached_property
    def _by_pen(self) -> Floats:
        traits = self.ridge.traits
        pens = np.array([np.zeros(len(traits)) if k.line is None else pen_cost(traits, k.line) for k in self.looks])
        whole = self._colour_costs + 0.6 * pens
        return np.asarray(
            OTHER_PEN + (1 - OTHER_PEN) * np.exp(np.minimum(whole.min(axis=0), self._colour_costs + ANY_PEN) - whole)
        )

    @cached_property
    def _is_alone(self) -> list[bool]:
        found = []
        for fit in self._by_colour:
            is_own = fit * self.ridge.odds > 0.25
            columns, rows = self.ridge.columns[is_own], self.ridge.rows[is_own]
            starts = np.diff(columns, prepend=-1) != 0
            runs = starts | (np.diff(rows, prepend=0) > 0.6 * self.plot.unit)
            found.append(bool(runs.sum() < ALONE * starts.sum()))
        return found

    @cached_property
    def _covered_tolls(self) -> Map:
        """A hidden line keeps to the middle of the one that covers it."""
        return COVERED_TOLL * (1.6 - np.asarray(cv2.transpose(self.plot.ink.maps["line"]), np.float32))

    @cached_property
    def _bare(self) -> Map:
        cover, box = self.plot.cover.copy(), self.plot.box
        missed = np.zeros(cover.shape, np.uint8)
        cells = self.ridge.rows, self.ridge.columns
        missed[cells] = ~self.plot.on_line[cells]
        np.maximum(cover, cv2.dilate(missed, np.ones((5, 3), np.uint8)), out=cover)  # up to where the network saw it
        for edge in (box.top, box.bottom):
            lane = cover[max(round(edge) - 2, 0) : round(edge) + 2]
            np.maximum(lane, FRAME_COVER, out=lane)
        return np.asarray(cv2.transpose((1 - cover) ** 2), np.float32)
