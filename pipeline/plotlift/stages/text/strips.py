"""One line of text, cut upright from the picture and freed of the ink around it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import cos, hypot, radians, sin

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.components import components
from plotlift.arrays.planes import total
from plotlift.arrays.ranks import median_colour, percentile
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Colour
from plotlift.model.picture import Pixels
from plotlift.stages.text.engine import Ink
from plotlift.stages.text.regions import Region

ROWS = 44  # pixels that a region's thickness is enlarged to
SURROUND = 0.4  # thicknesses looked at around a region, to tell what runs on outside it
REACH = 0.1  # thicknesses past a region's ends in which a sign or an exponent may lie
FRINGE = 0.12  # thicknesses on either side of a region that may hold the next line's letters
MIN_CONTRAST = 28  # grey levels
INKED = 0.33  # of full ink; low, to keep a thin minus sign
RULE_LENGTH = 1.0  # thicknesses; no letter has a straight stroke so long
FRAME_LENGTH = 2.0  # thicknesses
MIN_INSIDE = 0.3  # of a stroke that leaves the surround; with less inside the region it holds no letter
COLOURED = 40  # levels between the channels of text that is not grey
SAME_HUE = 12  # degrees between two colours, seen from the paper's
MIN_LETTER = 0.25  # thicknesses
ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Strip:
    """Upright arrays that end where the ink does."""

    region: Region
    ink: Ink
    mask: Mask
    colours: Pixels

    @property
    def rows(self) -> int:
        return int(self.mask.shape[0])

    @property
    def columns(self) -> int:
        return int(self.mask.shape[1])

    @cached_property
    def letter_height(self) -> float:
        """In rows: of its taller strokes."""
        heights = components(self.mask).stats[1:, 3]
        return float(max(percentile(heights[heights >= 0.45 * heights.max()], 80), 0.6 * self.rows))

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return runs(self.mask.max(axis=0))

    @cached_property
    def colour(self) -> Colour:
        strong = self.mask & (self.ink >= percentile(self.ink[self.mask], 75))
        red, green, blue, _ = (int(level + 1e-6) for level in cv2.mean(self.colours, strong.view(np.uint8)))
        return red, green, blue

    def between(self, start: int, stop: int) -> Strip:
        """The ink of some columns, which must hold some."""
        left, top, width, height = cv2.boundingRect(self.mask[:, start:stop].view(np.uint8))
        if (height, width) == self.mask.shape:
            return self
        left += start
        pixel = self.region.length / self.columns
        centre = self.region.point(
            (left + (width - self.columns) / 2) * pixel, (top + (height - self.rows) / 2) * pixel
        )
        region = Region(centre, width * pixel, height * pixel, self.region.angle)
        window = slice(top, top + height), slice(left, left + width)
        return Strip(region, self.ink[window], self.mask[window], self.colours[window])

    def turned(self, degrees: int) -> Strip:
        def turn(array: np.ndarray) -> np.ndarray:
            return np.asarray(cv2.rotate(array, ROTATIONS[degrees % 360])) if degrees % 360 else array

        mask = turn(self.mask.view(np.uint8)).view(bool)
        return Strip(self.region.turned(degrees), turn(self.ink), mask, turn(self.colours))

    def clusters(self, min_gap: float) -> list[tuple[int, int]]:
        """Spans of inked columns that are at least `min_gap` columns apart."""
        spans = self._spans[:1]
        for start, stop in self._spans[1:]:
            if start - spans[-1][1] + 1 > min_gap:
                spans.append((start, stop))
            else:
                spans[-1] = spans[-1][0], stop
        return spans


def cut_strip(pixels: Pixels, region: Region) -> Strip | None:
    """The text that a loose region holds; None where it holds no ink of its own."""
    thickness = max(min(region.length, region.thickness), 4.0)
    zoom = ROWS / thickness
    pad = round(SURROUND * ROWS)
    size = round(region.length * zoom) + 2 * pad, round(region.thickness * zoom) + 2 * pad
    colours = _upright(pixels, region, zoom, size)
    away = _from_paper(colours, pad)
    ink = _ink(away, pad)
    if ink is None:
        return None
    inked = ink > INKED
    mask = _own_ink(inked, pad)
    if not mask.any():
        return None
    mask |= _freed_by_colour(away, inked, mask, pad)
    near = np.ones((max(3, round(1.5 * zoom) | 1),) * 2, np.uint8)
    ink[cv2.dilate((inked & ~mask).view(np.uint8), near).view(bool) & ~mask] = 0
    whole = Region(region.centre, size[0] / zoom, size[1] / zoom, region.angle)
    return Strip(whole, ink, mask, colours).between(0, size[0])


def _upright(pixels: Pixels, region: Region, zoom: float, size: tuple[int, int]) -> Pixels:
    c, s = cos(radians(region.angle)), sin(radians(region.angle))
    turn = np.array([[c, s], [-s, c]]) / zoom
    shift = np.array(region.centre) - 0.5 - turn @ ((np.array(size) - 1) / 2)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    paper = median_colour(pixels[:: max(pixels.shape[0] // 8, 1), :: max(pixels.shape[1] // 8, 1)]).tolist()
    return np.asarray(cv2.warpAffine(pixels, np.column_stack([turn, shift]), size, flags=flags, borderValue=paper))


def _from_paper(colours: Pixels, pad: int) -> NDArray[np.float32]:
    sample = colours[pad // 2 : -pad // 2 : 3, pad // 2 : -pad // 2 : 3]
    order = np.argsort(total(sample.astype(int, order="F")), axis=None)
    paper = sample[divmod(order[len(order) // 2], sample.shape[1])]
    return np.asarray(cv2.subtract(colours, np.append(paper, 0.0), dtype=cv2.CV_32F), np.float32)


def _freed_by_colour(away: NDArray[np.float32], inked: Mask, mask: Mask, pad: int) -> Mask:
    """The letters of coloured text that were given up with a curve of another colour that touches them."""
    own, rest = cv2.mean(away, mask.view(np.uint8))[:3], inked & ~mask
    if max(own) - min(own) < COLOURED or not rest.any():
        return mask
    tints, alike = away.reshape(-1, 3).compress(rest.ravel(), axis=0), np.zeros_like(rest)
    alike[rest] = tints @ own > cos(radians(SAME_HUE)) * np.sqrt(total(tints * tints)) * hypot(*own)
    if not alike.any() or not (rest & ~alike).any():
        return mask
    labels, stats, _ = components(_own_ink(inked & (alike | mask), pad) & rest)
    is_letter = stats[:, 3] > MIN_LETTER * ROWS
    is_letter[0] = False
    return is_letter.take(labels)


def _ink(away: NDArray[np.float32], pad: int) -> Ink | None:
    """How far each pixel is from the paper, mostly by brightness, since JPEG smears colour."""
    lighter = cv2.cvtColor(away, cv2.COLOR_RGB2GRAY)
    core = lighter[pad:-pad:2, pad:-pad:2]
    first, second, third = cv2.split(away)
    if np.abs(core).sum() >= 3 * core.sum():  # dark text is the likelier: half as much dark as light will do
        ink = -0.7 * lighter - 0.3 * np.minimum(np.minimum(first, second), third)
    else:
        ink = 0.7 * lighter + 0.3 * np.maximum(np.maximum(first, second), third)
    inside = ink[pad:-pad:2, pad:-pad:2]
    strongest = inside.max()
    if strongest < MIN_CONTRAST:
        return None
    ink /= percentile(inside[inside >= max(MIN_CONTRAST, 0.2 * strongest)], 85)
    return np.asarray(ink.clip(0, 1, out=ink), np.float32)


def _own_ink(inked: Mask, pad: int) -> Mask:
    """The strokes that belong to the region: no rules, tick marks, neighbouring lines of text or passing curves."""
    unruled = _without_rules(inked)
    labels, stats, centres = components(unruled)
    rows, columns = inked.shape
    left, top, width, height, area = stats.T
    leaves = (left == 0) | (top == 0) | (left + width == columns) | (top + height == rows)
    along, across = pad - REACH * ROWS, pad + FRINGE * ROWS
    margin_x, margin_y = (across, pad) if rows > 1.3 * columns else (along, across)
    x, y = centres.T
    inside = (x > margin_x) & (x < columns - margin_x) & (y > margin_y) & (y < rows - margin_y)
    whole = ~leaves & (area >= 0.002 * ROWS**2)
    if unruled is not inked:
        whole &= ~_on_rules(labels, inked & ~unruled, stats)
    whole[0] = False
    own = whole & inside
    if rows <= 1.3 * columns:
        own &= ~_is_loose_tick(stats, own)
    tall = own & (height > 0.25 * ROWS)
    band = (top[tall].min(), (top + height)[tall].max()) if tall.any() else (pad + ROWS // 8, rows - pad - ROWS // 8)
    beside = whole & ~inside & (x > pad) & (x < columns - pad / 2)
    if rows <= 1.3 * columns and tall.any() and beside.any():
        own |= beside & _are_scripts(stats, tall, band, columns)
    mask = own.take(labels)
    if leaves[1:].any():
        window = slice(*band), slice(pad + ROWS // 8, columns - pad - ROWS // 8)
        touched = leaves & (np.bincount(labels[window].ravel(), minlength=len(stats)) >= MIN_INSIDE * area)
        touched[0] = False
        mask[window] |= touched.take(labels[window])
    return np.asarray(mask)


def _is_loose_tick(stats: np.ndarray, own: Mask) -> Mask:
    """With no axis line to hang from, the tick mark over the middle of a label would read as an accent."""
    left, top, width, height, _ = stats.T
    if own.sum() < 2:
        return np.zeros_like(own)
    middle = (left[own].min() + (left + width)[own].max()) / 2
    is_upright = (height > 1.4 * width) & (width < 0.15 * ROWS)
    return np.asarray(
        is_upright & (top + height <= np.sort(top[own])[1]) & (abs(left + width / 2 - middle) < 0.1 * ROWS)
    )


def _are_scripts(stats: np.ndarray, letters: Mask, band: tuple[int, int], columns: int) -> Mask:
    """Which strokes hang out of a line's rows as subscripts and superscripts do: between its letters, not over them."""
    left, top, width, height, _ = stats.T
    taken = np.zeros(columns + 1)
    for start, length in zip(left[letters], width[letters], strict=True):
        taken[start + 1 : start + length + 1] = 1
    before = np.cumsum(taken)
    shared = np.minimum(top + height, band[1]) - np.maximum(top, band[0])
    reaches_in = np.where(height < 0.15 * ROWS, (shared > -0.05 * ROWS) & (top < band[0]), shared > 0.2 * height)
    return np.asarray(
        reaches_in & (before[left + width] - before[left] < 0.4 * width) & (height < 0.85 * height[letters].max())
    )


def _without_rules(inked: Mask) -> Mask:
    """Take out long level and plumb runs that reach the edge or frame the text, but not where a letter crosses them."""
    result = inked
    for shape in ((1, round(RULE_LENGTH * ROWS) | 1), (round(RULE_LENGTH * ROWS) | 1, 1)):
        line = np.ones(shape, np.uint8)
        middles = cv2.erode(inked.view(np.uint8), line, borderValue=0)
        if not cv2.hasNonZero(middles):
            continue
        labels, stats, centres = components(cv2.dilate(middles, line))
        leaving = (stats[:, 2] > FRAME_LENGTH * ROWS) & (np.abs(centres[:, 1] - len(inked) / 2) > 0.33 * ROWS)
        leaving &= len(inked) < 2 * ROWS
        leaving[labels[:, [0, -1]] if shape[0] == 1 else labels[[0, -1]]] = True
        leaving[0] = False
        if not leaving.any():
            continue
        across = np.ones((3, 1) if shape[0] == 1 else (1, 3), np.uint8)
        rest = result & ~cv2.dilate(leaving.take(labels).view(np.uint8), across).view(bool)
        bridge = np.ones((ROWS // 5 | 1, 1) if shape[0] == 1 else (1, ROWS // 5 | 1), np.uint8)
        result = result & cv2.morphologyEx(rest.view(np.uint8), cv2.MORPH_CLOSE, bridge).view(bool)
    return result


def _on_rules(labels: np.ndarray, removed: Mask, stats: np.ndarray) -> Mask:
    """Which strokes are stubs of a removed rule: tick marks, which would read as minus signs or ones."""
    touching = np.zeros(len(stats), bool)
    touching[labels[cv2.dilate(removed.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)]] = True
    width, height = stats[:, 2], stats[:, 3]
    return np.asarray(
        touching & ((height < 0.22 * ROWS) | ((width < 0.22 * ROWS) & (np.abs(height / ROWS - 0.6) > 0.2)))
    )
