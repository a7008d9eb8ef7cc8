"""The ink straight above and below a point, and the case that it makes for an error bar ending at each distance.

Bars in x are read the same way, from the transposed picture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from plotlift.arrays.planes import held, transposed
from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.ink import Floats, Indices, widened
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.traits import line_width, marker_name, marker_size

WAYS = np.array([-1, 1])  # up, and down
THICKEST = 0.45  # text heights: of a stem or a cap
FAINTEST = 28  # levels by which a stroke stands out
FADED = 0.45  # of a series' usual stem; a grid line may run on where the stem ends, but paler
HUE_STRAY = 0.035  # in the cosine between two depths of colour
CAP_WIDTHS = (2, 3, 4, 5, 6, 8, 10, 13)  # pixels to either side
CAP_CLEARANCE = 4  # pixels beyond a cap's end that tell it from a passing line
CAP_REACH = CAP_WIDTHS[-1] + CAP_CLEARANCE
MOST_GONE = 5  # pixels without ink beyond which no stem goes on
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
        depth, covered, ends, stems = map(transposed, (self.depth, self.covered, self.ends, self.stems))
        return Strokes(depth, covered, ends, stems, limits, self.unit)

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

    @cached_property
    def crosswise(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """For each pixel, the row to either side of it: its level ink that is not covered, and whether it is not."""
        is_open = (~self.covered).view(np.uint8)
        return _rows_about(self.level * is_open), _rows_about(is_open)

    def lanes(self, points: Floats, reach: int, aside: int) -> tuple[Indices, Indices]:
        """Rows and columns, by lane, point, way and distance."""
        columns, rows = points.astype(np.intp).T[:, :, None, None]
        columns = columns + np.arange(-aside, aside + 1)[:, None, None, None]
        return held(rows + WAYS[:, None] * np.arange(reach), len(self.depth)), held(columns, self.depth.shape[1])

    def flat_cells(self, rows: Indices, columns: Indices) -> Indices:
        return rows * self.depth.shape[1] + columns

    def depth_at(self, flat_cells: Indices) -> NDArray[np.uint8]:
        return self.depth.reshape(-1, 3).take(flat_cells, axis=0)


def _rows_about(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    padded = np.asarray(cv2.copyMakeBorder(values, 0, 0, CAP_REACH, CAP_REACH, cv2.BORDER_REPLICATE), np.uint8)
    return sliding_window_view(padded, 2 * CAP_REACH + 1, axis=1)


def find_strokes(plot: PlotInk, drafts: Sequence[Draft]) -> Strokes:
    pixels, maps = plot.ink.pixels, plot.ink.maps
    paper = np.round(255 * plot.paper)
    depth = np.asarray(
        cv2.subtract(np.asarray(cv2.repeat(paper.astype(np.uint8)[None, None], *pixels.shape[:2])), pixels)
    )
    covered = (plot.is_closed & (maps["stem"] < 0.3)).astype(np.uint8)
    for draft in drafts:
        _cover(covered, draft)
    limits = plot.box.top, plot.box.bottom
    return Strokes(np.asarray(depth, np.uint8), covered > 0, widened(maps["end"]), maps["stem"], limits, plot.unit)


def _cover(covered: NDArray[np.uint8], draft: Draft) -> None:
    places = np.round(16 * (draft.trail.points - 0.5)).astype(np.int32)
    if draft.line is not None:
        cv2.polylines(covered, [places], False, 1, round(line_width(draft.line) + 0.3), shift=4)
    if draft.marker is None:
        return
    radius, is_slim = round(8 * marker_size(draft.marker)), marker_name(draft.marker).endswith(SLIM)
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

    @cached_property
    def way_out(self) -> Floats:
        """The same, and more where a stem leaves the plot area."""
        return np.asarray(self.way_there + 0.5 * self.bare * ahead(self.outside, 1))


def ahead(values: NDArray, steps: int) -> NDArray:
    """What lies so many pixels further out."""
    moved = np.zeros(values.shape, values.dtype)
    moved[..., :-steps] = values[..., steps:]
    return moved


def follow_stems(strokes: Strokes, points: Floats, hue: Hue) -> Stems:
    top, bottom = strokes.limits
    rows, columns = strokes.lanes(points, int(bottom - top) + 8, 1)
    cells = strokes.flat_cells(rows, columns)
    shade, covered = strokes.shade.take(cells) - strokes.ruling[columns], strokes.covered.take(cells[1])
    deepest, outside = shade.max(axis=0), (rows < top + 1) | (rows > bottom - 2)
    lengths = ((((deepest < FAINTEST / 2) & ~covered) | outside).cumsum(axis=-1) < MOST_GONE).sum(axis=-1) + MOST_GONE
    cells, shade, deepest, covered, outside = (
        np.ascontiguousarray(each[..., : lengths.max()]) for each in (cells, shade, deepest, covered, outside)
    )
    lanes = np.minimum(strokes.upright.take(cells), shade)
    standing = lanes.max(axis=0)
    own = hue.share(
        strokes.depth_at(np.where(lanes[0] == standing, cells[0], np.where(lanes[1] == standing, cells[1], cells[2])))
    )
    standing *= ~covered & ~outside
    usual = _usual_depth(standing * (own > 0.5))
    bare = own * np.clip((standing / usual - 0.25) / 0.5, 0, 1)
    blank = (deepest < FADED * usual) & ~covered
    is_foreign = (own < 0.3) & (standing > FAINTEST) & (ahead(bare, 1) < 0.5)
    suggested = strokes.ends.take(cells[1]) * ~is_foreign
    suggested *= np.maximum(maximum_filter1d(own * (deepest > FAINTEST), 3), 0.2)
    reached = np.flatnonzero((np.arange(bare.shape[-1]) < lengths[..., None]) & ~outside)
    caps = np.zeros((len(CAP_WIDTHS), *bare.shape), np.float32)
    caps.reshape(len(caps), -1)[:, reached] = _caps(strokes, cells[1].take(reached), hue, usual)
    return Stems(bare, blank, covered, outside, caps, suggested, strokes.stems.take(cells).max(axis=0))


def _usual_depth(standing: Floats) -> float:
    """Of the first few pixels of each stem."""
    is_stem = standing > FAINTEST
    first = standing[is_stem & (is_stem.cumsum(axis=-1) <= FULL_STEM)]
    return max(float(median(first)) if len(first) else 0.0, 1.6 * FAINTEST)


@cache
def _cap_parts() -> NDArray[np.float32]:
    """Which pixels of a row count: for a cap and for what lies beyond its end, by side and width."""
    outward, widths = WAYS[:, None, None] * np.arange(-CAP_REACH, CAP_REACH + 1), np.array(CAP_WIDTHS)[:, None]
    parts = (outward >= 2) & (outward <= widths), (outward > widths + 1) & (outward <= widths + CAP_CLEARANCE)
    return np.array(parts, np.float32).reshape(-1, 2 * CAP_REACH + 1)


def _caps(strokes: Strokes, flat_cells: Indices, hue: Hue, usual: float) -> Floats:
    """For each width and cell: thin level ink on both sides of the stem, which goes no further."""
    width = strokes.depth.shape[1]
    rows, columns = np.divmod(flat_cells, width)
    level, is_open = (each[rows, columns] for each in strokes.crosswise)
    ink = np.clip(level / np.float32(0.6 * usual) - 0.15, 0, 1)
    inked = np.flatnonzero(ink > 0)
    cell, lane = np.divmod(inked, ink.shape[1])
    depth = strokes.depth_at(strokes.flat_cells(rows[cell], held(columns[cell] + lane - CAP_REACH, width)))
    ink.ravel()[inked] *= hue.share(depth)
    (inks, inks_beyond), (counts, counts_beyond) = (
        (_cap_parts() @ each.T).reshape(2, len(WAYS), len(CAP_WIDTHS), len(ink))
        for each in (ink, is_open.astype(np.float32))
    )
    left, right = (inks + 0.1) / (counts + 0.3)  # a covered side tells little either way
    less, more = np.minimum(left, right), np.maximum(left, right)
    shown = (0.6 * less + 0.4 * more * (3 * less).clip(0, 1)) * (counts.sum(axis=0) / 2).clip(0, 1)
    beyond = (inks_beyond / counts_beyond.clip(1, np.inf)).sum(axis=0) / 2
    return np.asarray((shown - 0.8 * beyond).clip(0, np.inf))
