"""Finds the markers that the network missed in a crowd, by laying a picture of each style on the ink that is left."""

import heapq
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.ranks import median
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Ink, widened

Patch = NDArray[np.float32]  # row, column, RGB from 0 to 1

BODY = 0.72  # marker sizes from the centre that hold any shape
NOISE = 0.1  # difference of colour that compression and a slight shift account for
MISSING_INK = 2.5  # weight of paper where the marker would have left ink, against ink that it explains
LEAST_SHARE, LEAST_INK = 0.13, 1.5  # that a marker must explain: of its own ink, and in black pixels
GLIMMER = 0.015  # probability of a marker below which no place is tried
MOST_PLACES = 6000  # tried for each style
SAME_SIZE = 0.15  # in the logarithm
REACH = 2.5  # marker sizes from a seen marker within which a mere glimmer may be another
LONE = 0.08  # probability of a marker that is tried anywhere
APART = 0.22  # marker sizes between two markers of one style


@dataclass(frozen=True, eq=False)
class Stencil:
    patch: Patch
    size: float

    @property
    def radius(self) -> int:
        return len(self.patch) // 2

    @cached_property
    def body(self) -> NDArray[np.bool_]:
        return _distances(self.radius) <= BODY * self.size + 0.5

    def resized(self, size: float) -> "Stencil":
        if abs(np.log(size / self.size)) < SAME_SIZE:
            return self
        side = 2 * round((self.radius + 0.5) * size / self.size - 0.5) + 1
        return Stencil(np.asarray(cv2.resize(self.patch, (side, side)), np.float32), self.size * side / len(self.patch))


@cache
def _distances(radius: int) -> Floats:
    return np.asarray(np.hypot(*np.mgrid[-radius : radius + 1, -radius : radius + 1]))


def _unlike(first: Floats, second: Floats) -> Floats:
    apart = np.abs(first - second)
    return np.maximum(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]) - np.float32(NOISE), 0)


def cut_stencil(ink: Ink, points: Floats, size: float) -> Stencil:
    side = 2 * int(BODY * size + 1.5) + 1
    patches = [cv2.getRectSubPix(ink.pixels, (side, side), (x - 0.5, y - 0.5)) for x, y in points.tolist()]
    return Stencil((median(patches, axis=0) / 255).astype(np.float32), size)


def crowding(ground: Ground, points: Floats, sizes: Floats) -> Floats:
    """The share of a ring around each marker that is ink, other than lines, error bars and text."""
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    ring = (BODY * sizes + 1.2)[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    cells = ground.ink.cells(points[:, None] + ring)
    is_ink = _unlike(ground.ink.pixels[cells] / 255, ground.paper) > NOISE
    return np.asarray((is_ink * (1 - ground.strokes[cells])).mean(axis=1))


class Redrawing:
    """How far each pixel is from being explained, by the paper, by a stroke or by any marker laid so far."""

    def __init__(self, ground: Ground, margin: int) -> None:
        def padded(values: NDArray[np.generic]) -> NDArray[np.float32]:
            return np.pad(values.astype(np.float32), [(margin, margin)] * 2 + [(0, 0)] * (values.ndim - 2))

        pixels = ground.ink.pixels.astype(np.float32) / 255
        depth = _unlike(pixels, ground.paper)
        self.margin, self.paper, self.pixels, self.depth = margin, ground.paper, padded(pixels), padded(depth)
        is_other = (ground.ink.maps["bar"] > 0.3) | (ground.is_worded & (ground.ink.maps["text"] > 0.2))
        self.left = padded(depth * (1 - ground.strokes) * (ground.is_open & ~is_other))
        self.may_hide = padded(~ground.is_open | (ground.ink.maps["text"] > 0.5))
        self.odds = padded(ground.ink.maps["marker"] * ground.is_open)
        self.on_line = padded(ground.ink.near_line) > 0.5
        self.near_marker = widened(self.odds)

    def lay(self, stencil: Stencil, point: Floats) -> None:
        window, radius = self._window(stencil, point), stencil.radius
        x, y = radius + 0.5 - point % 1
        patch = cv2.getRectSubPix(stencil.patch, stencil.patch.shape[:2], (float(x), float(y)))
        unlike = _unlike(self.pixels[window], np.asarray(patch, np.float32))
        np.minimum(self.left[window], unlike, out=self.left[window], where=stencil.body)
        self.may_hide[window][(_distances(radius) < 0.45 * stencil.size) & (unlike < NOISE)] = 1

    def fits(self, stencil: Stencil, point: Floats) -> bool:
        """Whether the picture has ink wherever the marker would."""
        inked = _unlike(stencil.patch, self.paper) * stencil.body
        return bool(
            (self.depth[self._window(stencil, point)][inked > 0.7 * inked.max()] < 0.4 * inked.max()).mean() < 0.15
        )

    def unexplained(self, stencil: Stencil, point: Floats) -> float:
        """The share of the ink under a marker."""
        window = self._window(stencil, point)
        return float(self.left[window][stencil.body].sum() / (self.depth[window][stencil.body].sum() + 1e-6))

    def _window(self, stencil: Stencil, point: Floats) -> tuple[slice, slice]:
        (column, row), radius = point.astype(int) + self.margin, stencil.radius
        return slice(row - radius, row + radius + 1), slice(column - radius, column + radius + 1)

    def pursue(self, stencils: dict[int, Stencil], laid: dict[int, list[Floats]]) -> list[tuple[int, Floats, float]]:
        """Lays the marker that explains most, again and again. Gives each one's style, place and share explained."""
        queue = [offer for style, stencil in stencils.items() for offer in self._offers(style, stencil)]
        heapq.heapify(queue)
        is_free = {style: np.ones(self.left.shape, np.uint8) for style in stencils}

        def occupy(style: int, point: Floats) -> None:
            centre = tuple((point + self.margin).astype(int).tolist())
            cv2.circle(is_free[style], centre, max(round(APART * stencils[style].size), 1), 0, cv2.FILLED)

        for style in stencils:
            for point in laid[style]:
                occupy(style, point)
        found = []
        while queue:
            _, style, row, column = heapq.heappop(queue)
            if not is_free[style][row, column]:
                continue
            gains, least, whole = self._gains(stencils[style], np.array([row]), np.array([column]))
            if (gain := float(gains[0])) < least:
                continue
            if queue and gain < -queue[0][0]:
                heapq.heappush(queue, (-gain, style, row, column))
                continue
            point = np.array([column, row]) - self.margin + 0.5
            self.lay(stencils[style], point)
            occupy(style, point)
            found.append((style, point, gain / whole))
        return found

    def _offers(self, style: int, stencil: Stencil) -> list[tuple[float, int, int, int]]:
        inked = _unlike(stencil.patch, self.paper) * stencil.body
        hope = cv2.filter2D(self.left, -1, (inked > 0).astype(np.float32))
        side = 2 * round(REACH * stencil.size) + 1
        is_near = cv2.dilate((self.odds > 0.25).astype(np.uint8), np.ones((side, side), np.uint8)) > 0
        hope[self.near_marker < np.where(is_near & ~self.on_line, GLIMMER, LONE)] = 0
        rows, columns = np.nonzero(hope > max(LEAST_SHARE * inked.sum(), LEAST_INK))
        best = np.argsort(-self.odds[rows, columns], kind="stable")[:MOST_PLACES]
        gains, least, _ = self._gains(stencil, rows[best], columns[best])
        return [
            (-float(g), style, int(r), int(c))
            for g, r, c in zip(gains, rows[best], columns[best], strict=True)
            if g > least
        ]

    def _gains(
        self, stencil: Stencil, rows: NDArray[np.intp], columns: NDArray[np.intp]
    ) -> tuple[Floats, float, float]:
        """At each place; then the least gain that counts, and that of a marker standing clear."""
        inked = _unlike(stencil.patch, self.paper) * stencil.body
        down, across = np.nonzero(inked)
        cells = rows[:, None] + down - stencil.radius, columns[:, None] + across - stencil.radius
        explained = np.maximum(self.left[cells] - _unlike(self.pixels[cells], stencil.patch[down, across]), 0)
        missing = np.maximum(inked[down, across] - self.depth[cells] - 2 * NOISE * inked.max(), 0) * (
            1 - self.may_hide[cells]
        )
        whole = float(inked.sum())
        gains = (explained - MISSING_INK * missing).sum(axis=1) * (0.8 + self.odds[rows, columns])
        return gains, max(LEAST_SHARE * whole, LEAST_INK), whole
