"""The plot area in its pale fills: what is left once strokes, markers, words and grid are set aside."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_opening, maximum_filter1d, median_filter

from plotlift.arrays.ranks import median, percentile
from plotlift.model.series import Series
from plotlift.stages.series.prompted.lines import Indices
from plotlift.stages.series.prompted.view import Floats, Map, View

WAYS = np.array([-1, 1])  # up, and down
# Brightness, then two channels of colour, which count for less because JPEG smears them.
TO_TONES = np.array([[0.299, 0.587, 0.114], [0.35, -0.293, -0.057], [-0.118, -0.232, 0.35]], np.float32)
FAINTEST = 3.5  # levels; the palest fill that is told from the paper
STROKE_DEPTH = 0.72  # of a line's depth of ink; beside it, deeper ink is the line itself
STROKE_SLACK = 4  # pixels by which a stroke's ink may be wider than its traced course
MARKER_REACH = 0.55  # of its size
THICKEST_GRID = 4  # pixels
NARROW_REGION = 2.5  # text heights; a band is carried across an upright region that is narrower
EDGE_SHARE = 0.04  # of the plot's height: the strips along its top and bottom that show an upright region
MOST_COLUMNS = 520  # a wider plot is read in every second or third
BARE_RUN = 8  # pixels of bare paper beyond which no band goes on


@dataclass(frozen=True, eq=False)
class Stroke:
    """A series in working pixels."""

    points: Floats
    colour: Floats
    width: float  # of its line; 0 if it has none
    size: float  # of its markers; likewise
    band: Map  # as the series network drew it, by cell

    @staticmethod
    def of(view: View, series: Series, band: Map) -> "Stroke":
        points, style = view.from_picture([(mark.x, mark.y) for mark in series.marks]), series.style
        size = style.size * (series.kind == "points")
        return Stroke(points, view.on_light(style.colour), style.width * view.scale, size * view.scale, band)

    @property
    def span(self) -> tuple[float, float]:
        return self.points[0, 0], self.points[-1, 0]


@dataclass(frozen=True, eq=False)
class PaleFill:
    tones: NDArray[np.float32]  # less those of the paper
    paper: Floats
    covered: NDArray[np.bool_]  # where no fill can be seen
    tinted: NDArray[np.bool_]  # seen, and not bare paper

    def tone_of(self, colour: Floats) -> Floats:
        return np.asarray(TO_TONES @ colour - self.paper)


@dataclass(frozen=True, eq=False)
class Sections:
    """The pixels straight above and below the lines: by line, way, column and distance."""

    x: Floats
    y: Floats  # of each line, in each column
    inside: NDArray[np.bool_]  # the columns along which each line runs
    cells: Indices  # in the flattened picture
    covered: NDArray[np.bool_]
    told: Map  # the probability of each line's band, by the series network

    @property
    def distances(self) -> Indices:
        return np.arange(self.cells.shape[-1])

    def before(self, reach: Indices) -> NDArray[np.bool_]:
        """The pixels that are seen between the lines and these edges."""
        return np.asarray((self.distances <= reach[..., None]) & ~self.covered)


def find_pale_fill(view: View, strokes: Sequence[Stroke]) -> PaleFill:
    tones = np.asarray(cv2.transform(view.pixels.astype(np.float32), TO_TONES), np.float32)
    area = view.box.grown(-2).slices
    paper = _paper(tones[area][::3, ::3].reshape(-1, 3))
    rows = tones.reshape(len(tones), -1)  # a view; far quicker than pixel by pixel
    rows -= np.tile(paper, tones.shape[1])
    covered = np.ones(tones.shape[:2], bool)
    covered[area] = _ruled(tones[area][:, ::4, 0])[:, None] | _ruled(tones[area][::4, :, 0].T)
    regions = _upright_regions(tones[area])
    tones[area] -= regions
    is_shaded = maximum_filter1d(np.abs(regions).max(axis=1) > FAINTEST, 3)
    covered[area] |= is_shaded & ~binary_opening(is_shaded, np.ones(int(NARROW_REGION * view.unit)))
    depth = np.sqrt(cv2.transform(tones * tones, np.ones((1, 3))))
    covered |= (view.is_open == 0) | view.is_worded | _stroked(depth, paper, strokes)
    return PaleFill(tones, paper, covered, (depth > FAINTEST) & ~covered)


def _paper(tones: Floats) -> Floats:
    """The lightest of the common tones, since a band may cover more of the plot than it leaves bare."""
    levels = np.round(tones[:, 0]).astype(int)
    counts = np.bincount(levels)
    return np.asarray(median(tones[levels == np.flatnonzero(counts > 0.25 * counts.max())[-1]], axis=0))


def _ruled(brightness: Floats) -> NDArray[np.bool_]:
    """Rows in which a thin line runs through most of the plot."""
    usual = median(brightness, axis=1)
    return np.asarray(np.abs(usual - median_filter(usual, 2 * THICKEST_GRID + 1)) > FAINTEST)


def _upright_regions(tones: Floats) -> Floats:
    """For each column, the tone that it has at both the top and the bottom of the plot."""
    strip = int(EDGE_SHARE * len(tones)) + 3
    top, bottom = median(tones[:strip], axis=0), median(tones[-strip:], axis=0)
    return np.asarray(top * (np.abs(top - bottom).max(axis=1, keepdims=True) < FAINTEST))


def _stroked(depth: Floats, paper: Floats, strokes: Sequence[Stroke]) -> NDArray[np.bool_]:
    """The series' own ink, with its blended rim."""
    least, course = np.full(depth.shape, np.inf, np.float32), np.zeros(depth.shape, np.uint8)
    depths = [float(np.linalg.norm(TO_TONES @ stroke.colour - paper)) for stroke in strokes]
    for own, stroke in sorted(zip(depths, strokes, strict=True), key=lambda pair: -pair[0]):
        places = np.round(16 * (stroke.points - 0.5)).astype(np.int32)
        if stroke.width:
            cv2.polylines(least, [places], False, STROKE_DEPTH * own, round(stroke.width + STROKE_SLACK), shift=4)
            cv2.polylines(course, [places], False, 1, shift=4)
        if stroke.size:
            for x, y in places.tolist():
                cv2.circle(course, (x, y), round(16 * MARKER_REACH * stroke.size), 1, cv2.FILLED, shift=4)
    return cv2.dilate(course | (depth > least), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) > 0


def cut_sections(pale_fill: PaleFill, lines: Sequence[Stroke]) -> Sections:
    height, width = pale_fill.covered.shape
    spans = np.array([line.span for line in lines])
    left, right = max(int(spans.min()), 0), min(int(spans.max()), width - 1)
    columns = np.arange(left, right + 1, (right - left) // MOST_COLUMNS + 1)
    x = columns + 0.5
    y = np.array([np.interp(x, *line.points.T) for line in lines])
    inside = (x > spans[:, :1]) & (x < spans[:, 1:])
    rows = np.clip(y.astype(np.intp), 0, height - 1)
    distances = np.arange(_farthest(pale_fill, rows, columns))
    cells = np.clip(rows[:, None, :, None] + WAYS[:, None, None] * distances, 0, height - 1) * width + columns[:, None]
    told = np.array([line.band[own // width // 2, own % width // 2] for line, own in zip(lines, cells, strict=True)])
    return Sections(x, y, inside, cells, pale_fill.covered.ravel()[cells] | ~inside[:, None, :, None], told)


def _farthest(pale_fill: PaleFill, rows: Indices, columns: Indices) -> int:
    """How far from a line its band could reach."""
    inked = (pale_fill.tinted | pale_fill.covered)[:, columns].astype(np.uint8)
    inked = np.asarray(cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones((1, 3), np.uint8)), np.uint8)
    inked[:, pale_fill.covered[:, columns].all(axis=0)] = 0
    bare = cv2.dilate(inked, np.ones((3, 1), np.uint8)) == 0
    heights, at = np.arange(len(bare))[:, None], (rows, np.arange(len(columns)))
    above = np.maximum.accumulate(np.where(bare, heights, 0))[at]
    below = np.minimum.accumulate(np.where(bare, heights, len(bare))[::-1])[::-1][at]
    return int(percentile(np.maximum(rows - above, below - rows), 99, axis=1).max()) + BARE_RUN
