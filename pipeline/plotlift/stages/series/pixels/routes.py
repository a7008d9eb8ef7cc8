"""The best way across a plot area from left to right, pixel by pixel, and the ink that it passes."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.stages.series.pixels.ink import Floats, Indices

Map = NDArray[np.float32]  # column, row

SEEN = 0.12  # share of a pixel that is the line's own, from which the line shows there
RUN_REACH, RUN_GROWTH = 2, 0.8  # pixels, and a share of its climb, by which a column's ink may reach past the route
GRAINS = 2.0**16  # to one unit of gain. Sums of whole numbers are exact, and their running maxima are the quickest
WALL = 2**50  # grains; a toll that no route pays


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

    @cached_property
    def seen(self) -> "Route":
        return self.only(self.own > 0)

    @cached_property
    def points(self) -> Floats:
        return np.column_stack([self.column + 0.5, self.centre])

    @cached_property
    def length(self) -> float:
        """Of the ink passed, given that a level line is two pixels high."""
        seen = self.seen
        return float((np.maximum((seen.bottom - seen.top) / 2, 1) ** 0.75 * seen.own).sum())


def best_route(across: Map, upright: Map) -> tuple[float, int, Indices]:
    """`across` is the gain for entering a column at a pixel, and `upright` for passing a pixel within a column.

    Gives the gain, the first column, and the rows at which the route enters each column and leaves the last. It may
    start and end anywhere. It is found by the Viterbi algorithm, in time proportional to the area. Each column is
    followed by its mirror image, behind a wall, so that one pass downward finds the ways both down and up.
    """
    height = across.shape[1]
    totals, entries = _mirrored(upright), _mirrored(across)
    totals[:, height] -= WALL
    np.cumsum(totals, axis=1, out=totals)
    entries -= totals
    before, nothing = np.zeros((2, 2 * height), np.int64)
    add, higher, highest_yet = np.add, np.maximum, np.maximum.accumulate
    for entry, total, mirror in zip(entries, totals, totals[:, ::-1], strict=True):
        highest_yet(add(before, entry, out=before), out=entry)
        higher(add(total, entry, out=total), mirror, out=before)
        higher(before, nothing, out=before)
    stop, place = divmod(int(totals.argmax()), 2 * height)
    places = np.array(_way_back(entries.data, totals.data, stop, place)[::-1])
    return float(totals[stop, place] / GRAINS), stop + 2 - len(places), np.minimum(places, 2 * height - 1 - places)


def _mirrored(gains: Map) -> NDArray[np.int64]:
    grains = (gains * GRAINS).clip(-(2**30), 2**30).astype(np.int32)  # floats turn into 32 bits the fastest
    return np.hstack([grains, cv2.flip(grains, 1)], dtype=np.int64)


def _way_back(entries: Any, totals: Any, stop: int, place: int) -> list[int]:
    """The route entered a column where the best entry so far last rose. Both tables are views of memory."""
    places, last = [place], totals.shape[1] - 1
    for column in range(stop, -1, -1):
        best = entries[column, place]
        while place and entries[column, place - 1] == best:
            place -= 1
        places.append(place)
        gain, mirror_gain = totals[column - 1, place], totals[column - 1, last - place]
        if mirror_gain > gain:
            gain, place = mirror_gain, last - place
        if gain <= 0:
            break
    return places


def along_ink(start: int, turns: Indices, columns: Indices, rows: Indices, shares: Floats) -> Route:
    """The route from column `start` through the rows `turns`, fitted to the pixels that show, column by column."""
    top, bottom = np.minimum(turns[:-1], turns[1:]), np.maximum(turns[:-1], turns[1:])
    passed = slice(*columns.searchsorted([start, start + len(top)]))
    steps, rows, shares = columns[passed] - start, rows[passed], shares[passed]
    firsts, lasts = _runs(run_breaks(steps, rows), len(rows))
    touches = (rows[lasts] >= top[steps[firsts]] - 1) & (rows[firsts] <= bottom[steps[firsts]] + 1)
    reach = RUN_REACH + RUN_GROWTH * (bottom - top)
    shows = touches.repeat(lasts - firsts + 1) & (rows >= (top - reach)[steps]) & (rows <= (bottom + reach)[steps])
    steps, rows, shares = steps[shows], rows[shows], shares[shows]

    firsts, lasts = _runs(steps[1:] != steps[:-1], len(steps))
    seen, centre, own = steps[firsts], (top + bottom) / 2, np.zeros(len(top), np.float32)
    weights = shares - 0.8 * SEEN  # so that a pixel which barely shows hardly moves the centre
    centre[seen] = np.add.reduceat(weights * rows, firsts) / np.add.reduceat(weights, firsts, dtype=float)
    top[seen], bottom[seen], own[seen] = rows[firsts], rows[lasts], np.maximum.reduceat(shares, firsts)
    return Route(start + np.arange(len(top)), top, bottom, centre + 0.5, np.minimum(own, 1))


def run_breaks(columns: Indices, rows: Indices) -> NDArray[np.bool_]:
    """Between each pixel and the next: whether that one does not lie straight below."""
    return np.asarray((columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1] + 1))


def _runs(is_break: NDArray[np.bool_], count: int) -> tuple[Indices, Indices]:
    """The first and the last item of each run, among items with these breaks between them."""
    bounds = np.flatnonzero(np.concatenate([[True], is_break, [True]]))[: count + 1]
    return bounds[:-1], bounds[1:] - 1
