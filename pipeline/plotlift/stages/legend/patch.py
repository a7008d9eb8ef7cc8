"""A small part of the picture: its ink against the local paper, with grid lines and frames lifted off."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import counts, distance_from
from plotlift.arrays.ranks import median_colour
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import Pixels

CHROMA_WEIGHT = 0.6  # JPEG smears colour further than brightness, so colour counts for less
FAINTEST_INK = 11  # levels; a pale grey key background is 13 to 20 from white
SURE_INK = 45  # levels; stronger than JPEG ringing, and than a curve under a see-through frame
INK_SHARE = 0.25  # of the strongest ink nearby; weaker is its halo
RULE_THICKNESS = 0.3  # text heights; thicker is a swatch or a bar
RULE_LENGTH_ACROSS = 8.5  # text heights; longer than any sample line
RULE_LENGTH_DOWN = 2.3  # text heights; taller than a sample's error bar


@dataclass(frozen=True, eq=False)
class Patch:
    """Its methods take and give positions in the picture."""

    left: int
    top: int
    pixels: Pixels
    paper: Colour
    unit: float  # the text height here

    @staticmethod
    def of(pixels: Pixels, box: Box, text: Box, unit: float) -> "Patch":
        """The part under `box`, on the paper that `text` is printed on."""
        rows, columns = box.slices
        around = pixels[text.grown(0.25 * unit).slices]
        red, green, blue = median_colour(around).astype(int).tolist() if around.size else (255, 255, 255)
        return Patch(columns.start, rows.start, pixels[rows, columns].copy(), (red, green, blue), unit)

    @cached_property
    def strength(self) -> NDArray[np.uint8]:
        """How far each pixel is from the paper's colour."""
        if not self.pixels.size:
            return np.zeros(self.pixels.shape[:2], np.uint8)
        colour = cv2.convertScaleAbs(distance_from(self.pixels, self.paper), alpha=CHROMA_WEIGHT)
        paper = cv2.cvtColor(np.array([[self.paper]], np.uint8), cv2.COLOR_RGB2GRAY).item()
        grey = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        return np.asarray(cv2.max(colour, cv2.absdiff(grey, np.full_like(grey, paper))), np.uint8)

    @cached_property
    def uprights(self) -> NDArray[np.uint8]:
        """The strength of long thin upright lines."""
        long = self._opened(self.strength, 1, RULE_LENGTH_DOWN * self.unit)
        return long - self._opened(long, RULE_THICKNESS * self.unit + 2, 1)

    @cached_property
    def marks(self) -> NDArray[np.uint8]:
        """The strength of all that is no grid line or frame."""
        length, long = RULE_LENGTH_ACROSS * self.unit, np.zeros_like(self.strength)
        if len(rows := np.flatnonzero(counts(self.strength > 0, 1) >= int(length))):
            long[rows] = self._opened(self.strength[rows], length, 1)
        level = long - self._opened(long, 1, RULE_THICKNESS * self.unit + 2)
        rules = cv2.max(level, self.uprights)
        return np.asarray(self.strength * (self.strength > cv2.convertScaleAbs(rules, alpha=1.3)), np.uint8)

    def slices(self, box: Box) -> tuple[slice, slice]:
        return box.slices_from(self.left, self.top)

    def threshold(self, box: Box) -> float:
        """The strength from which a pixel is ink, judged by the ink in `box`."""
        return min(max(INK_SHARE * int(self.marks[self.slices(box)].max(initial=0)), FAINTEST_INK), SURE_INK)

    def column_runs(self, box: Box, threshold: float) -> list[tuple[int, int]]:
        rows, columns = self.slices(box)
        return runs(self.marks[rows, columns].max(axis=0, initial=0) > threshold, self.left + columns.start)

    def row_runs(self, box: Box, threshold: float) -> list[tuple[int, int]]:
        rows, columns = self.slices(box)
        return runs(self.marks[rows, columns].max(axis=1, initial=0) > threshold, self.top + rows.start)

    def ink_box(self, box: Box, threshold: float) -> Box | None:
        across, down = self.column_runs(box, threshold), self.row_runs(box, threshold)
        return Box(across[0][0], down[0][0], across[-1][1], down[-1][1]) if across else None

    @staticmethod
    def _opened(image: NDArray, width: float, height: float) -> NDArray[np.uint8]:
        kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
        eroded = cv2.erode(image, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
        return np.asarray(cv2.dilate(eroded, kernel) if cv2.hasNonZero(eroded) else eroded, np.uint8)
