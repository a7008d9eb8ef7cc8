"""The lines of text and the drawings on a page's pixels, found without reading anything."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.load.vector.graphics import MIN_SIDE

# Lengths are in points.
PAGE_LENGTH = 815.0  # between Letter and A4; a scan's stated resolution is often wrong
SEEN_SCALE = 2.0  # pixels to a point, at which the page is looked at
MAX_LETTER = 20.0  # in height
WORD_GAP = 8.0  # between words; columns stand further apart
WIDE_SPACE = 20.0  # after a full stop in a justified line
MIN_SPECK = 2.0  # smaller ink is dust
INK_CONTRAST = 0.3  # of the paper's lightness
TINT_CONTRAST = 10  # grey levels, once the noise is smoothed: a pale panel or grid
RIM = 0.01  # of the page's length; what reaches this far out is the scanner's lid or the book's fold
MAX_LINES = 600  # the longest are kept; a halftone has thousands of specks
LINE_SHAPE = 12  # heights in the length of a line of prose


@dataclass(frozen=True, slots=True)
class Layout:
    page: Box
    lines: list[Box]  # from the top
    drawings: list[Box]

    @property
    def long_lines(self) -> int:
        return sum(line.width > LINE_SHAPE * line.height > LINE_SHAPE * MIN_SPECK for line in self.lines)


def find_layout(pixels: Pixels) -> Layout:
    zoom = SEEN_SCALE * PAGE_LENGTH / max(pixels.shape)
    seen = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    red, green, blue = cv2.split(seen)
    darkest = cv2.min(cv2.min(red, green), blue)
    paper = median_colour(np.asarray(darkest[::8, ::8, None]))[0]
    page = Box(0, 0, seen.shape[1] / SEEN_SCALE, seen.shape[0] / SEEN_SCALE)
    inner = page.grown(-RIM * PAGE_LENGTH)

    _, labels, stats, _ = cv2.connectedComponentsWithStats((darkest < (1 - INK_CONTRAST) * paper).view(np.uint8))
    sizes = stats[:, 2:4] / SEEN_SCALE
    is_letter = (sizes[:, 1] < MAX_LETTER) & (sizes[:, 0] < 4 * MAX_LETTER)
    joined = cv2.morphologyEx(is_letter[labels].view(np.uint8), cv2.MORPH_CLOSE, _kernel(WORD_GAP, 0))
    lines = [box for box in _boxes(joined) if max(box.width, box.height) > MIN_SPECK and inner.contains(box.centre)]

    tint = (cv2.medianBlur(darkest, 3) < paper - TINT_CONTRAST) | (darkest < (1 - INK_CONTRAST) * paper)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(tint.view(np.uint8))
    is_large = stats[:, 2:4].max(axis=1) > MIN_SIDE * SEEN_SCALE
    # The words of a line run together too, so a part counts only if it is tall, or thin like an axis.
    is_large &= (stats[:, 3] > MIN_SIDE * SEEN_SCALE) | (stats[:, 3] < 2 * MIN_SPECK * SEEN_SCALE)
    is_large &= (stats[:, :2].min(axis=1) > RIM * PAGE_LENGTH * SEEN_SCALE) & (
        (stats[:, :2] + stats[:, 2:4]) / SEEN_SCALE < (inner.right, inner.bottom)
    ).all(axis=1)
    parts = cv2.dilate(is_large[labels].view(np.uint8), _kernel(WORD_GAP, WORD_GAP))
    drawings = [box.grown(-WORD_GAP / 2) for box in _boxes(parts)]
    drawings = [box for box in drawings if min(box.width, box.height) > MIN_SIDE]
    lines = sorted(lines, key=lambda box: -box.width)[:MAX_LINES]
    return Layout(page, sorted(_rejoined(lines), key=lambda box: box.top), drawings)


def _rejoined(pieces: list[Box]) -> list[Box]:
    """A wide space parts no line if the line over or under it runs across, as none does between columns."""
    full = [box for box in pieces if box.width > LINE_SHAPE * box.height]
    lines: list[Box] = []
    for piece in sorted(pieces, key=lambda box: box.left):
        for i, line in enumerate(lines):
            if 0 <= piece.left - line.right < WIDE_SPACE and line.top < piece.centre[1] < line.bottom:
                near = (box for box in full if abs(box.centre[1] - line.centre[1]) < 2 * line.height)
                if any(box.left < line.right and piece.left < box.right for box in near):
                    lines[i] = line.union(piece)
                    break
        else:
            lines.append(piece)
    return lines


def _kernel(width: float, height: float) -> NDArray[np.uint8]:
    return np.ones((int(height * SEEN_SCALE) | 1, int(width * SEEN_SCALE) | 1), np.uint8)


def _boxes(mask: np.ndarray) -> list[Box]:
    stats = cv2.connectedComponentsWithStats(mask)[2][1:, :4] / SEEN_SCALE
    return [Box(left, top, left + width, top + height) for left, top, width, height in stats.tolist()]
