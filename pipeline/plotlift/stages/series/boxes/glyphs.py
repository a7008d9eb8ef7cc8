"""Boxes and means, from the maps of the box network. `training/boxes/` trains it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit

from plotlift.model.geometry import Box, Point
from plotlift.model.scene import Scene
from plotlift.model.series import Mark
from plotlift.networks import open_network
from plotlift.stages.series.boxes import maps
from plotlift.stages.series.prompted.marks import HIDDEN_SIGMA
from plotlift.stages.series.prompted.view import Floats
from plotlift.stages.series.prompted.zoom import is_dark

MARGIN = 0.03  # of the plot area's side, for what lies on its frame
FAINT = 0.02  # the chance around a peak, from which it is looked at
MIDDLE, APART = 0.4, 0.6  # of a box's width, to each side: where its maps are read, and where no other box stands
NEAR = 2  # rows of the maps, to each side of a level, that count for it
NEARER = 0.6  # of the best chance on a side, that a nearer level needs: the farther may be another box's
SEEN = 0.5  # the chance from which a level is plain
SIGMA = 0.35  # rows
SOME = 0.3  # of a point, that its surroundings must hold


class Level(NamedTuple):
    row: float
    chance: float


@dataclass(frozen=True, slots=True)
class Glyph:
    """A box, or a mean with its error bar. In pixels of the picture, along the groups and along the values."""

    middle: float
    width: float
    level: Level  # the median or the mean
    quartiles: tuple[Level, Level] | None
    ends: tuple[Level | None, Level | None]  # None where no whisker shows
    chance: float  # that there is one
    sigma: float
    sideways: bool

    def place(self, across: float, along: float) -> Point:
        return (along, across) if self.sideways else (across, along)

    @property
    def whiskers(self) -> float:
        """The mean chance of its two ends."""
        return sum(end.chance for end in self.ends if end) / 2

    @property
    def extent(self) -> Box:
        first, last = self.quartiles or (self.level, self.level)
        half = self.width / 2
        return Box.around([self.place(self.middle - half, first.row), self.place(self.middle + half, last.row)])

    @property
    def mark(self) -> Mark:
        """A box with no whisker on one side has its extreme on its end."""
        q1, q3 = (each and each.row for each in self.quartiles or (None, None))
        low, high = (end.row if end else own for end, own in zip(self.ends, (q1, q3), strict=True))
        top, bottom, left, right = (None, None, low, high) if self.sideways else (low, high, None, None)
        is_seen = self.level.chance > SEEN and all(abs(self.level.row - q.row) > 1 for q in self.quartiles or ())
        is_plain = all(end.chance > SEEN if end else not self.quartiles for end in self.ends)
        return Mark(
            *self.place(self.middle, self.level.row),
            self.sigma if is_seen else max(self.sigma, HIDDEN_SIGMA),
            "seen" if is_seen else "hidden",
            top=top, bottom=bottom, left=left, right=right, spread_hidden=not is_plain, q1=q1, q3=q3,
        )  # fmt: skip


class BoxMaps:
    """What the network draws for a plot area whose values run one way. Its places are rows and cells of the maps."""

    def __init__(self, scene: Scene, sideways: bool) -> None:
        area = scene.panel.box
        down, across = area.grown(MARGIN * min(area.width, area.height)).slices
        part = scene.picture.pixels[down, across]
        part = 255 - part if is_dark(scene.picture.pixels, area) else part
        if sideways:
            part, down, across = np.ascontiguousarray(part.transpose(1, 0, 2)), across, down
        columns = int(np.clip(maps.ROWS * part.shape[1] / len(part), *maps.COLUMNS))
        shown = np.full((maps.ROWS, columns + -columns % maps.STRIDE, 3), 255, np.uint8)
        shown[:, :columns] = maps.stretched(part, columns)
        drawn = open_network("boxes").run(cv2.dnn.blobFromImage(255 - shown, 1 / 255))[0][0]
        self.levels, self.widths = expit(drawn[: maps.WIDTH]), np.exp(drawn[maps.WIDTH]) / maps.CELL
        self.left, self.top, self.sideways = across.start, down.start, sideways
        self.cell, self.row = maps.CELL * part.shape[1] / columns, len(part) / maps.ROWS  # in pixels

    def glyphs(self, kind: int) -> Iterator[Glyph]:
        """Around each median or each mean, as `kind` says, from the plainest down."""
        levels = self.levels.copy()
        while (heat := _summed(levels[kind], 2, 1)).max() > FAINT:
            row, cell = (int(each) for each in np.unravel_index(heat.argmax(), heat.shape))
            middle, width, profiles = self._column(levels, kind, row, cell)
            level = _level(profiles[kind], row)
            inner, quartiles = (level, level), None
            if kind == maps.MEDIAN:
                inner = quartiles = _outwards(profiles[[maps.UPPER_QUARTILE, maps.LOWER_QUARTILE]], inner)
            ends = _outwards(profiles[[maps.UPPER_END, maps.LOWER_END]], inner)
            rows = _around(inner[0].row, inner[1].row, 2 * NEAR)
            levels[kind, rows, _around(cell, cell, max(APART * width, 2))] = 0
            masses = [profiles[kind][rows].sum(), *(each.chance for each in quartiles or ())]
            yield self._glyph(middle, width, level, quartiles, ends, float(min(np.mean(masses), 3 * masses[0])))

    def points(self) -> Floats:
        """Outliers and observations, in the picture. A peak is one point, however high: none is doubled."""
        density, places = self.levels[maps.POINT].copy(), []
        while (heat := _summed(density, 1, NEAR)).max() > SOME:
            row, cell = (int(each) for each in np.unravel_index(heat.argmax(), heat.shape))
            rows, cells = _around(row, row, NEAR), _around(cell, cell, 1)
            near = density[rows, cells]
            places.append((cells.start + _centre(near.sum(0)), rows.start + _centre(near.sum(1))))
            density[_around(row, row, NEAR + 1), cells] = 0
        placed = np.reshape(places, (-1, 2)) * (self.cell, self.row) + (self.left, self.top)
        return np.asarray(placed[:, :: -1 if self.sideways else 1])

    def box_near(self, middle: float, stated: Floats, reach: float) -> Glyph:
        """With the likeliest of each level within `reach` of those stated: pixels, in the order of the maps."""
        rows = [_around(row, row, reach / self.row) for row in np.nan_to_num((stated - self.top) / self.row, nan=-1e6)]
        at = (middle - self.left) / self.cell
        window = np.zeros_like(self.widths)
        near = rows[maps.MEDIAN], _around(at, at, max(reach / self.cell, 1))
        window[near] = self.levels[maps.MEDIAN][near]
        row, cell = (int(each) for each in np.unravel_index(window.argmax(), window.shape))
        middle, width, profiles = self._column(self.levels, maps.MEDIAN, row, cell)
        low, first, median, last, high = (
            _level(profile, own.start + int(profile[own].argmax())) if profile[own].size else Level(0, 0)
            for profile, own in zip(profiles, rows, strict=False)
        )
        return self._glyph(middle, width, median, (first, last), (low, high), min(first[1], median[1], last[1]))

    def _column(self, levels: Floats, kind: int, row: int, cell: int) -> tuple[float, float, Floats]:
        """The middle and the width of the glyph at a place, and each map along it."""
        width = float(self.widths[row, cell])
        cells = _around(cell, cell, max(MIDDLE * width, 2))
        weights = levels[kind, _around(row, row, NEAR), cells].sum(0)
        return cells.start + _centre(weights), width, levels[:, :, cells].sum(2)

    def _glyph(
        self, middle: float, width: float, level: Level, quartiles: tuple[Level, Level] | None,
        ends: tuple[Level, Level], chance: float,
    ) -> Glyph:  # fmt: skip
        def placed(level: Level) -> Level:
            return Level(self.top + self.row * level.row, min(level.chance, 1))

        low, high = (
            placed(end) if end.chance > FAINT * 5 and abs(end.row - start.row) > 1 else None
            for end, start in zip(ends, quartiles or (level, level), strict=True)
        )
        return Glyph(
            self.left + self.cell * middle, self.cell * width, placed(level),
            quartiles and (placed(quartiles[0]), placed(quartiles[1])), (low, high),
            min(chance, 1), SIGMA * max(self.row, 1), self.sideways,
        )  # fmt: skip


def _summed(density: Floats, cells: int, rows: int) -> Floats:
    """Over so many to each side."""
    size = 2 * cells + 1, 2 * rows + 1
    return np.asarray(cv2.boxFilter(density, -1, size, normalize=False, borderType=cv2.BORDER_CONSTANT))


def _around(first: float, last: float, reach: float) -> slice:
    return slice(max(round(first - reach), 0), max(round(last + reach) + 1, 0))


def _centre(weights: Floats) -> float:
    return float(np.average(np.arange(len(weights)) + 0.5, weights=weights + 1e-12))


def _level(profile: Floats, row: int) -> Level:
    rows = _around(row, row, NEAR)
    return Level(rows.start + _centre(profile[rows]), float(profile[rows].sum()))


def _outwards(profiles: Floats, starts: tuple[Level, Level]) -> tuple[Level, Level]:
    """The next level above the first, by the first profile, and the next below the second."""
    found = []
    for profile, start, way in zip(profiles, starts, (-1, 1), strict=True):
        rows = np.arange(len(profile))[int(np.clip(start.row - way, 0, len(profile) - 1)) :: way]
        side = np.convolve(profile, (0.5, 1, 0.5), "same")[rows]
        is_peak = (side >= NEARER * side.max()) & (side >= np.append(side[1:], 0))
        level = _level(profile, int(rows[is_peak.argmax()]))
        found.append(level._replace(row=way * max(way * level.row, way * start.row)))
    return found[0], found[1]
