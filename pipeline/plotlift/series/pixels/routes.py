"""The best way across a plot area from left to right, pixel by pixel, and the ink that it passes."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels.ink import Floats, Indices

Map = NDArray[np.float32]  # column, row

SEEN = 0.12  # share of a pixel that is the line's own, from which the line shows there
RUN_REACH, RUN_GROWTH = 2, 0.8  # pixels, and a share of its climb, by which a column's ink may reach past the route


@dataclass(frozen=True, eq=False)
class Route:
    """One entry for each column that it crosses."""

    column: Indices
    top: Indices
    bottom: Indices  # the last row
    centre: Floats
    own: Floats  # the most that a pixel of the column belongs to the line; 0 where the line does not show

    def __len__(self) -> int:
        return len(self.column)

    def only(self, kept: Indices | NDArray[np.bool_]) -> "Route":
        return Route(self.column[kept], self.top[kept], self.bottom[kept], self.centre[kept], self.own[kept])

    def followed_by(self, other: "Route") -> "Route":
        """With unseen columns between the two, where they do not meet."""
        if not len(self) or not len(other):
            return self if len(self) else other
        columns = np.arange(self.column[-1] + 1, other.column[0])
        centre = np.linspace(self.centre[-1], other.centre[0], len(columns) + 2)[1:-1]
        parts = self, Route(columns, centre.astype(np.intp), centre.astype(np.intp), centre, 0 * centre), other
        return Route(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Route)))

    @property
    def seen(self) -> "Route":
        return self.only(self.own > 0)

    @property
    def points(self) -> Floats:
        return np.column_stack([self.column + 0.5, self.centre])

    @property
    def length(self) -> float:
        """Of the ink passed, given that a level line is two pixels high."""
        seen = self.seen
        return float((np.maximum((seen.bottom - seen.top) / 2, 1) ** 0.75 * seen.own).sum())


def best_route(own: Map, across: Map, upright: Map) -> tuple[float, Route]:
    """`across` is the gain for entering a column at a pixel, and `upright` for passing a pixel within a column.

    The route may start and end anywhere. It is found by the Viterbi algorithm, in time proportional to the area.
    """
    below = np.cumsum(upright, axis=1)
    down, up = across - below, (across + below - upright)[:, ::-1]
    above = -(below - upright)[:, ::-1]
    totals = np.zeros((len(own) + 1, own.shape[1]), np.float32)
    for column in range(len(own)):
        before = np.maximum(totals[column], 0)
        sinking = np.maximum.accumulate(before + down[column]) + below[column]
        rising = np.maximum.accumulate(before[::-1] + up[column]) + above[column]
        np.maximum(sinking, rising[::-1], out=totals[column + 1])

    stop, row = (int(index) for index in np.unravel_index(totals[1:].argmax(), own.shape))
    gain, rows = float(totals[stop + 1, row]), [row]
    up, above = up[:, ::-1], above[:, ::-1]
    for column in range(stop, -1, -1):
        offers = np.maximum(totals[column], 0)
        offers[:row] += down[column, :row] + below[column, row]
        offers[row:] += up[column, row:] + above[column, row]
        rows.append(row := int(offers.argmax()))
        if totals[column, row] <= 0:
            break
    return gain, _along_ink(own, column, np.array(rows[::-1]))


def _along_ink(own: Map, start: int, rows: Indices) -> Route:
    """`rows` are where the route enters each column, and where it leaves the last."""
    top, bottom = np.minimum(rows[:-1], rows[1:])[:, None], np.maximum(rows[:-1], rows[1:])[:, None]
    reach = RUN_REACH + RUN_GROWTH * (bottom - top)
    first = int(max((top - reach).min(), 0))
    shares = own[start : start + len(top), first : int((bottom + reach).max()) + 1]
    row = first + np.arange(shares.shape[1])
    shows = (shares > SEEN) & (row >= top - reach) & (row <= bottom + reach)
    shows &= row > np.where(~shows & (row < top), row, -1).max(axis=1, keepdims=True)
    shows &= row < np.where(~shows & (row > bottom), row, row[-1] + 1).min(axis=1, keepdims=True)
    weights = shows * (shares - 0.8 * SEEN)  # so that a pixel which barely shows hardly moves the centre
    is_seen = shows.any(axis=1)
    centre = weights @ row / np.maximum(weights.sum(axis=1), 1e-6)
    return Route(
        start + np.arange(len(top)),
        np.where(is_seen, first + shows.argmax(axis=1), top[:, 0]),
        np.where(is_seen, row[-1] - shows[:, ::-1].argmax(axis=1), bottom[:, 0]),
        np.where(is_seen, centre, (top + bottom)[:, 0] / 2) + 0.5,
        np.minimum((shares * shows).max(axis=1), 1),
    )
