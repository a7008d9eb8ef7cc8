"""The ink straight above and below a point, and the case that it makes for an error bar ending at each distance.

Bars in x are read the same way, from the transposed picture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from plotlift.ranks import median
from plotlift.series.pixels.find import Find
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices, widened
from plotlift.series.pixels.traits import line_width, marker_name, marker_size

WAYS = np.array([-1, 1])  # up, and down
THICKEST = 0.45  # text heights: of a stem or a cap
FAINTEST = 28  # levels by which a stroke stands out
FADED = 0.45  # of a series' usual stem; a grid line may run on where the stem ends, but paler
HUE_STRAY = 0.035  # in the cosine between two depths of colour
CAP_WIDTHS = (2, 3, 4, 5, 6, 8, 10, 13)  # pixels to either side
CAP_CLEARANCE = 4  # pixels beyond a cap's end that tell it from a passing line
FULL_STEM = 4  # pixels of bare stem that count in full
GAP_COST, COVERED_COST = 0.4, 0.012  # for each pixel of a stem that is bare paper, or beneath other ink
SLIM = ("circle", "diamond", "plus", "star")  # markers that leave the corners of their box free


@dataclass(frozen=True, eq=False)
class Strokes:
    """A plot area's ink, as depth below the paper."""

    depth: NDArray[np.uint8]
    covered: NDArray[np.bool_]  # by a marker or a line
    ends: Floats  # the network's maps
    stems: Floats
    limits: tuple[float, float]  # the plot area's top and bottom
    unit: float

    def turned(self, limits: tuple[float, float]) -> "Strokes":
        depth = np.asarray(cv2.transpose(self.depth), np.uint8)
        return Strokes(depth, self.covered.T, self.ends.T, self.stems.T, limits, self.unit)

    @cached_property
    def shade(self) -> NDArray[np.uint8]:
        red, green, blue = cv2.split(self.depth)
        return np.asarray(cv2.max(red, cv2.max(green, blue)), np.uint8)

    @cached_property
    def upright(self) -> NDArray[np.uint8]:
        """By how much each pixel stands out from what lies to its left and right."""
        return self._thin((1, int(THICKEST * self.unit + 2) | 1))

    @cached_property
    def level(self) -> NDArray[np.uint8]:
        """And from what lies above and below."""
        return self._thin((int(THICKEST * self.unit) | 1, 1))

    def _thin(self, shape: tuple[int, int]) -> NDArray[np.uint8]:
        return np.asarray(cv2.morphologyEx(self.shade, cv2.MORPH_TOPHAT, np.ones(shape, np.uint8)), np.uint8)

    @cached_property
    def ruling(self) -> Floats:
        """For each column, the shade of a grid line or a spine that runs through it, dotted or not."""
        rows = slice(max(int(self.limits[0]), 0), int(self.limits[1]) + 1)
        inked = np.where(self.covered[rows], np.uint8(255), self.shade[rows])
        bridged = cv2.dilate(inked, np.ones((int(0.6 * self.unit) | 1, 1), np.uint8))
        return np.asarray(np.sort(bridged[::3], axis=0)[len(bridged) // 150], np.float32)

    def cells(self, points: Floats, reach: int, lanes: Indices) -> tuple[Indices, Indices]:
        """By point, way, distance and lane."""
        columns, rows = points.astype(np.intp).T[:, :, None, None, None]
        rows = rows + (WAYS[:, None] * np.arange(reach))[..., None]
        return np.clip(rows, 0, len(self.depth) - 1), np.clip(columns + lanes, 0, self.depth.shape[1] - 1)


def find_strokes(ground: Ground, finds: Sequence[Find]) -> Strokes:
    pixels, maps = ground.ink.pixels, ground.ink.maps
    paper = np.round(255 * ground.paper)
    depth = np.asarray(
        cv2.subtract(np.asarray(cv2.repeat(paper.astype(np.uint8)[None, None], *pixels.shape[:2])), pixels)
    )
    covered = (ground.is_closed & (maps["stem"] < 0.3)).astype(np.uint8)
    for find in finds:
        _cover(covered, find)
    limits = ground.box.top, ground.box.bottom
    return Strokes(np.asarray(depth, np.uint8), covered > 0, widened(maps["end"]), maps["stem"], limits, ground.unit)


def _cover(covered: NDArray[np.uint8], find: Find) -> None:
    places = np.round(16 * (find.trail.points - 0.5)).astype(np.int32)
    if find.line is not None:
        cv2.polylines(covered, [places], False, 1, round(line_width(find.line) + 0.3), shift=4)
    if find.marker is None:
        return
    radius, is_slim = round(8 * marker_size(find.marker)), marker_name(find.marker).endswith(SLIM)
    for x, y in places.tolist():
        if is_slim:
            cv2.circle(covered, (x, y), radius + 4, 1, cv2.FILLED, shift=4)
        else:
            cv2.rectangle(covered, (x - radius, y - radius), (x + radius, y + radius), 1, cv2.FILLED, shift=4)


@dataclass(frozen=True, eq=False)
class Hue:
    """The colour of a series' bars, among the others in the plot."""

    own: Floats
    rivals: Floats

    def share(self, depth: NDArray[np.uint8]) -> Floats:
        """From 0 to 1: whether this ink is as near to the own colour as to any."""
        hues = np.vstack([self.own, self.rivals]).astype(np.float32)
        hues /= np.linalg.norm(hues, axis=1, keepdims=True)
        ink = depth.reshape(-1, 3).T.astype(np.float32)
        cosines = hues @ ink / (np.sqrt((ink * ink).sum(axis=0)) + 1)
        return np.asarray(np.exp((cosines[0] - cosines.max(axis=0)) / HUE_STRAY).reshape(depth.shape[:-1]))


@dataclass(frozen=True, eq=False)
class Stems:
    """By point, way and distance in whole pixels. Cases run from 0 to 1."""

    bare: Floats  # a thin upright stroke of the bars' colour
    blank: NDArray[np.bool_]
    covered: NDArray[np.bool_]
    outside: NDArray[np.bool_]  # of the plot area
    caps: Floats  # first by the cap's width
    suggested: Floats  # an end, by the network
    confirmed: Floats  # a stem, by the network

    @cached_property
    def tips(self) -> Floats:
        """Where a stem's ink stops."""
        beyond = np.maximum(ahead(self.bare, 1), ahead(self.bare, 2))
        is_unseen = ahead(self.covered | self.outside, 1) | (
            ahead(self.covered | self.outside, 2) & ~ahead(self.blank, 1)
        )
        return np.asarray(np.maximum(self.bare - beyond, 0) * np.where(is_unseen, 0.15, 1))

    @cached_property
    def way_there(self) -> Floats:
        """The case for a stem as far as each distance, and against its going on."""
        seen = np.minimum(self.bare.cumsum(axis=-1) / FULL_STEM, 1)
        tolls = GAP_COST * self.blank + COVERED_COST * (1 - self.bare) + self.outside
        goes_on = (ahead(self.bare, 2) + ahead(self.bare, 3) + ahead(self.bare, 4)) / 3
        return np.asarray(0.4 * seen - tolls.cumsum(axis=-1) + GAP_COST * self.blank - 0.3 * goes_on)


def ahead(values: NDArray, steps: int) -> NDArray:
    """What lies so many pixels further out."""
    return np.concatenate([values[..., steps:], np.zeros_like(values[..., :steps])], axis=-1)


def follow_stems(strokes: Strokes, points: Floats, hue: Hue) -> Stems:
    top, bottom = strokes.limits
    middle = np.arange(-1, 2)
    rows, columns = cells = strokes.cells(points, int(bottom - top) + 8, middle)
    shade = strokes.shade[cells] - strokes.ruling[columns]
    covered = strokes.covered[rows, columns[..., 1:2]][..., 0]
    outside = (rows[..., 0] < top + 1) | (rows[..., 0] > bottom - 2)
    is_gone = ((shade.max(axis=-1) < FAINTEST / 2) & ~covered) | outside
    reach = int((is_gone.cumsum(axis=-1) < 5).sum(axis=-1).max()) + 5
    rows, shade, covered, outside = rows[:, :, :reach], shade[:, :, :reach], covered[..., :reach], outside[..., :reach]
    cells = rows, columns
    standing = np.minimum(strokes.upright[cells], shade)
    lane = standing.argmax(axis=-1)[..., None]
    own = hue.share(strokes.depth[rows, np.take_along_axis(np.broadcast_to(columns, standing.shape), lane, -1)])[..., 0]
    standing = standing.max(axis=-1) * ~covered * ~outside
    usual = _usual_depth(standing * (own > 0.5))
    bare = own * np.clip((standing / usual - 0.25) / 0.5, 0, 1)
    blank = (shade.max(axis=-1) < FADED * usual) & ~covered
    is_foreign = (own < 0.3) & (standing > FAINTEST) & (ahead(bare, 1) < 0.5)
    suggested = strokes.ends[rows[..., 0], columns[..., 1]] * ~is_foreign
    suggested *= np.maximum(maximum_filter1d(own * (shade.max(axis=-1) > FAINTEST), 3), 0.2)
    caps = _caps(strokes, points, rows.shape[2], hue, usual) * ~outside
    return Stems(bare, blank, covered, outside, caps, suggested, strokes.stems[cells].max(axis=-1))


def _usual_depth(standing: Floats) -> float:
    """Of the first few pixels of each stem."""
    is_stem = standing > FAINTEST
    first = standing[is_stem & (is_stem.cumsum(axis=-1) <= FULL_STEM)]
    return max(float(median(first)) if len(first) else 0.0, 1.6 * FAINTEST)


def _caps(strokes: Strokes, points: Floats, reach: int, hue: Hue, usual: float) -> Floats:
    """For each width: thin level ink on both sides of the stem, which goes no further."""
    widest = CAP_WIDTHS[-1] + CAP_CLEARANCE
    cells = strokes.cells(points, reach, np.outer(np.arange(2, widest + 1), WAYS).ravel())
    ink = np.clip(strokes.level[cells] / np.float32(0.6 * usual) - 0.15, 0, 1)
    is_open = ~strokes.covered[cells]
    ink *= is_open
    inked = ink > 0
    ink[inked] *= hue.share(strokes.depth[tuple(np.broadcast_to(each, ink.shape)[inked] for each in cells)])
    inks, counts = (
        np.moveaxis(each.reshape(*ink.shape[:3], -1, 2), (3, 4), (0, 1)).cumsum(axis=0, dtype=np.float32)
        for each in (ink, is_open)
    )
    last = np.array(CAP_WIDTHS) - 2
    sides = (inks[last] + 0.1) / (counts[last] + 0.3)  # a covered side tells little either way
    beyond = (inks[last + CAP_CLEARANCE] - inks[last + 1]) / np.maximum(
        counts[last + CAP_CLEARANCE] - counts[last + 1], 1
    )
    shown = 0.6 * sides.min(axis=1) + 0.4 * sides.max(axis=1) * np.minimum(3 * sides.min(axis=1), 1)
    return np.asarray(np.maximum(shown * np.minimum(counts[last].sum(axis=1) / 2, 1) - 0.8 * beyond.mean(axis=1), 0))
