"""Finds the markers that the network missed in a crowd, by laying a picture of each style on the ink that is left."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from plotlift.arrays.planes import distance_from, held
from plotlift.stages.series.pixels.ink import Floats, Indices, widened
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.stencils import NOISE, Stencil

Levels = NDArray[np.int16]  # of 255
Offer = tuple[float, int, int, int]  # a negative gain, its row and column, and how many markers had been found by then

MISSING_INK = 2.5  # weight of paper where the marker would have left ink, against ink that it explains
LEAST_SHARE, LEAST_INK = 0.13, 1.5 * 255  # that a marker must explain: of its own ink, and in levels
GLIMMER = 0.015  # probability of a marker below which no place is tried
MOST_PLACES = 6000  # tried for each style
BATCH = 100_000  # pixels that are compared at once, which keeps them in the processor's cache
RETRIED = 12  # places that are weighed again together, once a marker has been laid
REACH = 2.5  # marker sizes from a seen marker within which a mere glimmer may be another
LONE = 0.08  # probability of a marker that is tried anywhere
APART = 0.22  # marker sizes between two markers of one style

# A drawing's planes: the picture; the depth of ink not yet explained; and all depth, in full where a marker may hide.
COLOURS, LEFT, SHOWN, PLANES = slice(0, 3), 3, 4, 5


def _levels(patch: NDArray[Any]) -> Levels:
    """By channel, row and column."""
    return np.rint(patch).transpose(2, 0, 1).astype(np.int16, order="C")


def _unlike(first: Levels, second: Levels) -> Levels:
    """Channels go first."""
    apart = np.abs(first - second)
    return np.asarray(apart.max(axis=0).clip(np.int16(NOISE), np.int16(255)) - NOISE)


def _sums_around(table: NDArray[Any], rows: Indices, columns: Indices, radius: int) -> NDArray[Any]:
    """Over a square about each pixel, from a table of summed areas."""
    height, width = table.shape
    top, bottom = (held(rows + step, height) * width for step in (-radius, radius + 1))
    left, right = (held(columns + step, width) for step in (-radius, radius + 1))
    return np.asarray(
        table.take(bottom + right) - table.take(bottom + left) - table.take(top + right) + table.take(top + left)
    )


class _Trial:
    """One stencil, as it is compared with the squares of a drawing. Each square is flattened."""

    def __init__(self, stencil: Stencil, paper: Levels, planes: Levels, margin: int) -> None:
        colours, side = _levels(stencil.patch), len(stencil.patch)
        inked = (_unlike(colours, paper) * stencil.body).ravel()
        self.stencil, self.whole = stencil, int(inked.sum())
        self.least = max(LEAST_SHARE * self.whole, LEAST_INK)
        corner = margin - stencil.radius
        self._squares = sliding_window_view(planes[:, corner:, corner:], (side, side), axis=(1, 2))
        self._colours, self._is_inked = colours.reshape(3, 1, -1), (inked > 0).astype(np.int16)
        self._owed = inked - round(2 * NOISE / 255 * int(inked.max()))  # the depth that each pixel must show

    def hopes(self, rows: Indices, columns: Indices) -> NDArray[np.int32]:
        """The most that it could explain at each place."""
        left = self._squares[LEFT, rows, columns].reshape(len(rows), len(self._owed))
        return np.asarray((left * self._is_inked).sum(axis=1, dtype=np.int32))

    def gains(self, rows: Indices, columns: Indices) -> Floats:
        squares = self._squares[:, rows, columns].reshape(PLANES, len(rows), len(self._owed))
        left, shown = squares[LEFT], squares[SHOWN]
        explained = (left - np.minimum(_unlike(squares[COLOURS], self._colours), left)) * self._is_inked
        missing = self._owed - np.minimum(shown, self._owed)
        return np.asarray(explained.sum(axis=1, dtype=np.int32) - MISSING_INK * missing.sum(axis=1, dtype=np.int32))


class Redrawing:
    """How far each pixel is from being explained, by the paper, by a stroke or by any marker laid so far."""

    def __init__(self, plot: PlotInk, margin: int) -> None:
        ink, is_open, paper = plot.ink, plot.is_open, np.rint(255 * plot.paper)
        depth = np.asarray(cv2.subtract(distance_from(ink.pixels, paper), np.full(is_open.shape, NOISE, np.uint8)))
        is_other = (ink.maps["bar"] > 0.3) | (plot.is_worded & (ink.maps["text"] > 0.2))
        may_hide = ~is_open | (ink.maps["text"] > 0.5)
        self.planes = np.zeros((PLANES, *np.add(is_open.shape, 2 * margin)), np.int16)
        inner = self.planes[:, margin:-margin, margin:-margin]
        inner[COLOURS], inner[SHOWN] = ink.planes, np.maximum(depth, may_hide * np.uint8(255))
        inner[LEFT] = depth * (is_open & ~is_other) * (1 - plot.strokes) + 0.5
        self.near_line, self.margin, self.paper = ink.near_line, margin, _levels(paper[None, None])
        self.left, self.odds = inner[LEFT], ink.maps["marker"] * is_open

    def lay(self, stencil: Stencil, point: Floats) -> None:
        square, (x, y) = self._square(stencil, point), (stencil.radius + 0.5 - point % 1).tolist()
        unlike = _unlike(square[COLOURS], _levels(cv2.getRectSubPix(stencil.patch, stencil.patch.shape[:2], (x, y))))
        np.minimum(square[LEFT], unlike, out=square[LEFT], where=stencil.body)
        square[SHOWN][stencil.core & (unlike < NOISE)] = 255

    def fits(self, stencil: Stencil, point: Floats) -> bool:
        """Whether the picture has ink wherever the marker would."""
        inked = _unlike(_levels(stencil.patch), self.paper) * stencil.body
        depth = _unlike(self._square(stencil, point)[COLOURS], self.paper)
        return bool((depth[inked > 0.7 * inked.max()] < 0.4 * inked.max()).mean() < 0.15)

    def unexplained(self, stencil: Stencil, point: Floats) -> float:
        """The share of the ink under a marker."""
        square = self._square(stencil, point)
        depth = _unlike(square[COLOURS], self.paper)
        return float(square[LEFT][stencil.body].sum() / (depth[stencil.body].sum() + 1e-6))

    def _square(self, stencil: Stencil, point: Floats) -> Levels:
        column, row = (int(place) + self.margin - stencil.radius for place in point.tolist())
        return self.planes[:, row : row + len(stencil.patch), column : column + len(stencil.patch)]

    def pursue(self, stencils: dict[int, Stencil], laid: dict[int, list[Floats]]) -> list[tuple[int, Floats, float]]:
        """Lays the marker that explains most, again and again. Gives each one's style, place and share explained."""
        trials = {style: _Trial(stencil, self.paper, self.planes, self.margin) for style, stencil in stencils.items()}
        is_free = {style: np.ones(self.odds.shape, np.uint8) for style in stencils}

        def occupy(style: int, point: Floats) -> None:
            radius = max(round(APART * stencils[style].size), 1)
            cv2.circle(is_free[style], point.astype(int).tolist(), radius, 0, cv2.FILLED)

        for style in stencils:
            for point in laid[style]:
                occupy(style, point)
        queues = dict(zip(trials, self._first_offers(trials.values()), strict=True))
        found: list[tuple[int, Floats, float]] = []
        while any(queues.values()):
            _, style = min((queue[0][0], style) for style, queue in queues.items() if queue)
            queue, trial = queues[style], trials[style]
            loss, row, column, age = queue[0]
            if not is_free[style][row, column]:
                heapq.heappop(queue)
            elif age < len(found):
                stale = np.array([heapq.heappop(queue)[1:3] for _ in range(min(RETRIED, len(queue)))])
                for offer in self._offers(trial, stale[:, 0], stale[:, 1], len(found)):
                    heapq.heappush(queue, offer)
            else:
                point = np.array([column, row]) + 0.5
                self.lay(stencils[style], point)
                occupy(style, point)
                found.append((style, point, -loss / trial.whole))
        return found

    def _first_offers(self, trials: Iterable[_Trial]) -> Iterator[list[Offer]]:
        """For each stencil a heap, from the likeliest places that have enough ink left about them."""
        near_marker = widened(self.odds)
        cells = np.flatnonzero(near_marker >= GLIMMER)
        cells = cells[np.argsort(-self.odds.take(cells), kind="stable")]
        rows, columns = np.divmod(cells, self.odds.shape[1])
        is_lone, is_off_line = near_marker.take(cells) >= LONE, self.near_line.take(cells) <= 0.5
        seen, left = (cv2.integral(each.astype(np.uint8)) for each in (self.odds > 0.25, self.left))
        for trial in trials:
            is_near = _sums_around(seen, rows, columns, round(REACH * trial.stencil.size)) > 0
            may_gain = _sums_around(left, rows, columns, trial.stencil.radius) > trial.least
            tried = (is_lone | (is_near & is_off_line)) & may_gain
            yield self._heap(trial, rows[tried], columns[tried])

    def _heap(self, trial: _Trial, rows: Indices, columns: Indices) -> list[Offer]:
        offers: list[Offer] = []
        wanted, step = MOST_PLACES, BATCH // trial.stencil.body.size + 1
        for start in range(0, len(rows), step):
            hopes = trial.hopes(rows[start : start + step], columns[start : start + step])
            batch = start + np.flatnonzero(hopes > trial.least)[:wanted]
            offers += self._offers(trial, rows[batch], columns[batch], age=0)
            if not (wanted := wanted - len(batch)):
                break
        heapq.heapify(offers)
        return offers

    def _offers(self, trial: _Trial, rows: Indices, columns: Indices, age: int) -> Iterator[Offer]:
        gains = trial.gains(rows, columns) * (0.8 + self.odds[rows, columns])
        counts = gains > trial.least
        return zip((-gains[counts]).tolist(), rows[counts].tolist(), columns[counts].tolist(), repeat(age))
