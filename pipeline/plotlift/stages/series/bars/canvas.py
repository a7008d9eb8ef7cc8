"""The plot area turned so that its bars grow along the rows, from row 0 on their baseline."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import counts, distance_from
from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Point
from plotlift.model.picture import Pixels
from plotlift.model.scene import Scene

Tones = NDArray[np.uint8]  # rows, columns; brightness and two chroma channels

CHROMA_WEIGHT = 0.75  # JPEG smears colour further than brightness
FAINTEST = 7  # levels; the palest fill that is told from the paper
HALO = 0.16  # of the strongest ink nearby; weaker is its ringing
MARGIN = 3  # pixels beyond the plot area: an outline may lie on the frame
TO_TONES = np.array([[0.299, 0.587, 0.114, 0], [0.5, -0.419, -0.081, 128], [-0.169, -0.331, 0.5, 128]])
TO_TONES[1:, :3] *= CHROMA_WEIGHT
THICKEST_AXIS = 0.35  # text heights
THIN_LINE = 0.25  # text heights: an outline, a grid line, or the stem or cap of an error bar
OUTLINE = 45  # levels; a fainter line is a grid line


def to_tones(pixels: Pixels) -> Tones:
    return np.asarray(cv2.transform(pixels, TO_TONES), np.uint8)


def first_gaps(flags: NDArray) -> NDArray[np.intp]:
    """For each column, its first row that is not flagged; the number of rows if there is none."""
    closed = cv2.copyMakeBorder(flags.view(np.uint8), 0, 1, 0, 0, cv2.BORDER_CONSTANT)
    return np.asarray(cv2.transpose(closed).view(bool).argmin(axis=1))


@dataclass(frozen=True, eq=False)
class Area:
    """The plot area with legends and insets painted out; transposed, if its bars are to lie `sideways`."""

    tones: Tones
    strength: NDArray[np.uint8]  # how far each pixel is from the paper's colour
    paper: NDArray[np.uint8]
    unit: float  # the text height
    first: int  # the picture's coordinate of row 0
    side: int  # and of column 0
    sideways: bool = False

    @staticmethod
    def of(scene: Scene) -> Area:
        rows, columns = scene.panel.box.grown(MARGIN).slices
        left, top = columns.start, rows.start
        tones = to_tones(scene.picture.pixels[rows, columns])
        paper = _paper(tones)
        for box in (*(legend.box for legend in scene.legends), *scene.insets):
            tones[box.slices_from(left, top)] = paper
        return Area(tones, distance_from(tones, paper), paper, scene.text_height, top, left)

    def turned(self) -> Area:
        tones, strength = (np.asarray(cv2.transpose(each), np.uint8) for each in (self.tones, self.strength))
        return Area(tones, strength, self.paper, self.unit, self.side, self.first, sideways=True)

    @cached_property
    def ink(self) -> NDArray[np.bool_]:
        halo = cv2.convertScaleAbs(cv2.dilate(self.strength, np.ones((5, 3), np.uint8)), alpha=HALO)
        return np.asarray(self.strength > halo.clip(FAINTEST, 3 * FAINTEST))

    @cached_property
    def drawn(self) -> int:
        """The area of strong ink, without the frame and solid grid lines."""
        strong = self.strength[2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN] > 3 * FAINTEST
        if not strong.size:
            return 0
        across, down = counts(strong, 1), counts(strong, 0)
        rows, ruled = across < 0.95 * len(down), down >= 0.95 * len(across)
        return int(across[rows].sum() - np.count_nonzero(strong[:, ruled][rows]))

    def canvas(self, baseline: float, step: int) -> Canvas:
        """`step` is 1 for bars that grow to the right or downward, else -1."""
        start = min(max(round(baseline) - self.first, 0), len(self.tones))
        rows = slice(start, None) if step > 0 else slice(start - len(self.tones) - 1, None, -1)
        tones, strength, ink = self.tones[rows], self.strength[rows], self.ink[rows]
        origin = self.first + start
        return Canvas(tones, strength, ink, self.paper, self.unit, self.sideways, step, origin, self.side, baseline)


def _paper(tones: Tones) -> NDArray[np.uint8]:
    """The commonest colour just inside the frame, the top right corner counting double: bars seldom reach it."""
    rows, columns = tones.shape[:2]
    inner = tones[min(2 * MARGIN, rows // 3) :, min(2 * MARGIN, columns // 3) :][: -2 * MARGIN or None, : -2 * MARGIN]
    if not inner.size:
        return np.asarray(tones[rows // 2, columns // 2])
    sides = [inner[:2].reshape(-1, 3), inner[:, -2:].reshape(-1, 3)]
    ring = np.concatenate([*sides, *sides, inner[-1], inner[:, 0]])
    bins = (ring // 6).astype(np.int32) @ (1 << 12, 1 << 6, 1)
    kinds, sizes = np.unique(bins, return_counts=True)
    # Where bars line the frame, the paper is the least coloured and most extreme of the common colours.
    common = [median_colour(ring[bins == kind]) for kind in kinds[sizes >= 0.12 * sizes.max()]]
    weights = sizes[sizes >= 0.12 * sizes.max()] * np.array([_paper_likeness(colour) for colour in common])
    return np.asarray(common[int(weights.argmax())], np.uint8)


def _paper_likeness(tone: NDArray[np.float64]) -> float:
    plain = np.abs(tone[1:] - 128).max() < 10
    return 8.0 if plain and tone[0] > 225 else 2.0 if plain and tone[0] > 180 else 1.0


@dataclass(frozen=True, eq=False)
class Canvas:
    tones: Tones
    strength: NDArray[np.uint8]
    ink: NDArray[np.bool_]
    paper: NDArray[np.uint8]
    unit: float
    sideways: bool
    step: int
    origin: int  # the picture's coordinate at which row 0 starts
    side: int  # and column 0
    baseline: float

    def along(self, height: float) -> float:
        """The picture's coordinate of a height above row 0."""
        return float(self.origin + self.step * height)

    def to_picture(self, column: float, height: float) -> Point:
        place = float(self.side + column), self.along(height)
        return (place[1], place[0]) if self.sideways else place

    @property
    def reach(self) -> int:
        """The height of the plot area's far side."""
        return len(self.tones) - MARGIN

    @property
    def has_room(self) -> bool:
        return self.reach >= self.foot + 4 and self.tones.shape[1] > 4 * MARGIN

    @property
    def thin(self) -> int:
        """Pixels across a thin line."""
        return int(THIN_LINE * self.unit) + 2

    @cached_property
    def piled(self) -> NDArray[np.int32]:
        """The tones summed over rows and columns, with two more columns on each side for the outermost steps."""
        return np.asarray(cv2.integral(cv2.copyMakeBorder(self.tones, 0, 0, 2, 2, cv2.BORDER_REPLICATE)))

    def mean_tones(self, bottom: int, top: int) -> NDArray[np.float32]:
        """Of each column."""
        return np.asarray(cv2.reduce(self.tones[bottom:top], 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[0])

    @cached_property
    def foot(self) -> int:
        """The first row clear of the axis line."""
        rows = self.strength[: int(THICKEST_AXIS * self.unit) + 3]
        if not rows.size or (inked := counts(rows > 2 * FAINTEST, 1) / rows.shape[1])[-1] > 0.9:
            return 2
        return int(np.flatnonzero(inked > (1 + inked[-1]) / 2).max(initial=0)) + 1

    @cached_property
    def skyline(self) -> NDArray[np.intp]:
        """How far the ink of each column rises from the foot without a break."""
        return first_gaps(self.ink[self.foot :])

    @cached_property
    def ruled(self) -> NDArray[np.bool_]:
        """Rows of grid lines: thin ink from one end of the open paper to the other."""
        gap = int(0.15 * self.unit) + 3
        padded = cv2.copyMakeBorder(self.ink.view(np.uint8), gap, gap, 0, 0, cv2.BORDER_CONSTANT).view(bool)
        clear = ~(padded[: -2 * gap] | padded[2 * gap :])
        clear[:, : 2 * MARGIN] = clear[:, -2 * MARGIN :] = False
        line = clear & self.ink
        found = counts(line, 1) > np.maximum(0.35 * counts(clear, 1), 3)
        for row in np.flatnonzero(found):
            found[row] = np.ptp(np.flatnonzero(line[row])) > 0.9 * np.ptp(np.flatnonzero(clear[row]))
        found[self.reach - 1 :] = True  # the frame
        return np.asarray(found)
