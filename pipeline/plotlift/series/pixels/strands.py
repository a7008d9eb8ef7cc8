"""Cuts line ink into strands: stretches from left to right that meet no other ink on the way."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from plotlift.series.pixels.ground import RIDGE_FLOOR
from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.ridge import Ridge

LONGEST = 24  # columns in a strand, so that a change of style along the ink shows
CROSSING = 7  # columns up to which shared ink is a mere crossing, and is jumped rather than followed
HEADING_REACH = 8  # columns over which the direction at a strand's end is taken


@dataclass(frozen=True, eq=False)
class Runs:
    """Unbroken stretches of ridge pixels within a column."""

    column: Indices
    top: Indices
    bottom: Indices  # the last row
    centre: Floats
    odds: Floats
    traits: Floats

    def only(self, kept: Indices) -> "Runs":
        parts = (self.column, self.top, self.bottom, self.centre, self.odds, self.traits)
        return Runs(*(part[kept] for part in parts))  # type: ignore[arg-type]

    @property
    def points(self) -> Floats:
        return np.column_stack([self.column + 0.5, self.centre])

    @property
    def length(self) -> Floats:
        """Of the line within each run, given that a flat line makes runs two pixels high."""
        return np.maximum((self.bottom - self.top) / 2, 1) ** 0.75


@dataclass(frozen=True, eq=False)
class Strands:
    """By increasing first column. Strand i is `runs[bounds[i] : bounds[i + 1]]`."""

    runs: Runs
    bounds: Indices
    shared: NDArray[np.bool_]  # several lines run together in it

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.bounds[:-1])

    @property
    def first(self) -> Indices:
        return self.bounds[:-1]

    @property
    def last(self) -> Indices:
        return self.bounds[1:] - 1

    def headings(self) -> tuple[Floats, Floats]:
        """Angles at which each strand starts and ends."""
        reach, y = np.minimum(self.last - self.first, HEADING_REACH), self.runs.centre
        start = np.arctan2(y[self.first + reach] - y[self.first], np.maximum(reach, 1))
        return start, np.arctan2(y[self.last] - y[self.last - reach], np.maximum(reach, 1))


def find_strands(ridge: Ridge, kept: NDArray[np.bool_]) -> Strands:
    runs = _runs(ridge, kept)
    count = len(runs.column)
    left, right = _touching(runs)
    onward, backward = np.bincount(left, minlength=count), np.bincount(right, minlength=count)
    plain = (onward[left] == 1) & (backward[right] == 1)
    whole = _chains(left[plain], right[plain], count)
    entered, exited = (np.bincount(whole, degree > 1) > 0 for degree in (backward, onward))
    is_crossing = entered & exited & (np.bincount(whole) <= CROSSING)

    start = np.full(whole.max() + 1, runs.column.max())
    np.minimum.at(start, whole, runs.column)
    pieces = np.maximum(np.round(np.bincount(whole) / LONGEST), 1)
    piece = ((runs.column - start[whole]) * (pieces / np.bincount(whole))[whole]).astype(np.intp)
    plain &= piece[left] == piece[right]
    strand = _chains(left[plain], right[plain], count)
    order = np.argsort(strand, kind="stable")
    if not is_crossing.all():
        order = order[~is_crossing[whole[order]]]
    bounds = np.flatnonzero(np.diff(strand[order], prepend=-1, append=-1))
    return Strands(runs.only(order), bounds, (entered | exited)[whole[order[bounds[:-1]]]])


def _runs(ridge: Ridge, kept: NDArray[np.bool_]) -> Runs:
    rows, columns, odds = ridge.rows[kept], ridge.columns[kept], ridge.odds[kept]
    starts = np.flatnonzero((np.diff(columns, prepend=-1) != 0) | (np.diff(rows, prepend=-9) != 1))
    weights = odds - 0.8 * RIDGE_FLOOR  # so that a pixel which barely passes hardly moves the centre
    mass = np.add.reduceat(weights, starts)
    centre = np.add.reduceat(weights * (rows + 0.5), starts) / mass
    traits = np.add.reduceat(weights[:, None] * ridge.traits[kept], starts) / mass[:, None]
    bottom = np.maximum.reduceat(rows, starts)
    return Runs(columns[starts], rows[starts], bottom, centre, np.maximum.reduceat(odds, starts), traits)


def _touching(runs: Runs) -> tuple[Indices, Indices]:
    """Pairs of runs in neighbouring columns that touch."""
    pitch = runs.bottom.max() + 4
    tops, bottoms = runs.column * pitch + runs.top, runs.column * pitch + runs.bottom
    low = np.searchsorted(bottoms, tops + pitch - 1)
    counts = np.searchsorted(tops, bottoms + pitch + 1, side="right") - low
    left = np.repeat(np.arange(len(tops)), counts)
    return left, low[left] + np.arange(len(left)) - (np.cumsum(counts) - counts)[left]


def _chains(left: Indices, right: Indices, count: int) -> Indices:
    """Numbers each run by its chain, in order of the chains' first runs."""
    graph = coo_array((np.ones(len(left)), (left, right)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)
