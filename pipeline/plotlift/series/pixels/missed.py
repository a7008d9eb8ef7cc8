"""Ink of a line's colour where the network saw no line, or saw another's.

Seen from close by, a long level or upright stretch passes for a frame or an error bar, a scribble for a fill, and a
line beside a bolder one for its edge.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels import channels
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.looks import Look, is_grey, stroke_colour
from plotlift.series.pixels.traits import colour_cost, line_width

THIN = 7  # pixels across a stroke, at most
CONTRAST = 40  # levels by which ink is darker than the paper
OFF_HUE = 0.09  # in RGB from 0 to 1
EXACT = 0.18  # share of its depth within which a pixel has a look's very colour
LEAST_DEPTH = 0.55  # share of its colour that the middle of a thin stroke has
UNIQUE = 0.03  # in RGB from 0 to 1, by which a pixel suits one hue better than any other
PALEST = 0.6  # of 1; a paler colour is as likely that of a band or a grid
STEM = 0.2  # probability of an error bar
TICK_REACH = 0.9  # text heights from the frame


def missed_ink(ground: Ground, looks: Sequence[Look], others: Sequence[Look]) -> NDArray[np.uint8]:
    """Numbers, from 1, the look that each pixel belongs to. `others` are sought no further, but explain their ink."""
    ink, owner = ground.ink, np.zeros(ground.is_open.shape, np.uint8)
    widths = [line_width(look.line) for look in looks if look.line is not None]
    if not widths or len(looks) > np.iinfo(np.uint8).max:
        return owner
    shade = ground.shade
    is_other = ground.is_worded | (ink.maps["text"] > 0.5) | (ink.maps["bar"] > 0.5)
    cells = np.nonzero((shade < 255 * ground.paper.min() - CONTRAST) & ground.is_open & ~is_other)
    colours = np.array([stroke_colour(look) for look in (*looks, *others)], np.float32)
    depth, full = ground.paper - ink.pixels[cells] / np.float32(255), ground.paper - colours
    share = depth @ full.T / np.maximum((full**2).sum(axis=1), 1e-3)
    off = np.sqrt(np.maximum((depth**2).sum(axis=1, keepdims=True) - share**2 * (full**2).sum(axis=1), 0) / 2)

    side = 2 * round(max(widths) / 2) + 1
    is_clear = ~ground.on_marker & (cv2.dilate(ground.on_line.astype(np.uint8), np.ones((side, side), np.uint8)) == 0)
    is_thin = cv2.morphologyEx(shade, cv2.MORPH_BLACKHAT, np.ones((THIN, THIN), np.uint8))[cells] > CONTRAST
    is_inner = ground.depth_inside(np.column_stack(cells[::-1]) + 0.5) > TICK_REACH * ground.unit
    costs = np.full((len(depth), len(looks)), np.inf)
    for index, look in enumerate(looks):
        if look.line is None:
            continue
        grey, miss = is_grey(colours[index]), np.abs(1 - share[:, index])
        is_exact = (miss < EXACT) & (not grey)
        is_stroke = is_thin & (share[:, index] > LEAST_DEPTH) & (share[:, index] < 1 + EXACT) & (is_inner | (not grey))
        fits = is_clear[cells] & (is_stroke | is_exact) & (colours[index].min() < PALEST)
        if look.entries:
            rivals = np.delete(np.where(share < 1 + EXACT, off, np.inf), index, axis=1).min(axis=1, initial=np.inf)
            is_unique = is_exact & (off[:, index] + UNIQUE < rivals) & (ink.maps["stem"][cells] < STEM)
            blobs = _blobs(ground, (cells[0][is_exact], cells[1][is_exact]))
            fits |= is_unique & ~(_is_seen(ground, colours[index], side) | blobs)[cells]
        costs[:, index] = np.where(fits & (off[:, index] < OFF_HUE), off[:, index] + 0.2 * miss, np.inf)
    owner[cells] = (costs.argmin(axis=1) + 1) * np.isfinite(costs.min(axis=1))
    return owner


def _is_seen(ground: Ground, colour: Floats, width: int) -> NDArray[np.bool_]:
    """Where the network did see a line of this colour."""
    (points, traits), seen = ground.line_ink, np.zeros(ground.is_open.shape, np.uint8)
    seen[ground.ink.cells(points[colour_cost(traits[:, channels.LINE_COLOUR], colour) < 1.5])] = 1
    return cv2.dilate(seen, np.ones((width, width), np.uint8)) > 0


def _blobs(ground: Ground, cells: tuple[Indices, Indices]) -> NDArray[np.bool_]:
    """Where ink of a line's colour fills a marker, and around that."""
    inked = np.zeros(ground.is_open.shape, np.uint8)
    inked[cells] = ground.in_marker[cells]
    return cv2.dilate(cv2.erode(inked, np.ones((4, 4), np.uint8)), np.ones((2 * THIN + 1,) * 2, np.uint8)) > 0
