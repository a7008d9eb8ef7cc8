"""Ink of a line's colour where the network saw no line, or saw another's.

Seen from close by, a long level or upright stretch passes for a frame or an error bar, a scribble for a fill, and a
line beside a bolder one for its edge.
"""

from collections.abc import Sequence
from math import ceil

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats, Indices
from plotlift.stages.series.pixels.looks import Look, is_grey, stroke_colour
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.traits import colour_cost, line_width

Cells = tuple[Indices, Indices]  # rows and columns

THIN = 7  # pixels across a stroke, at most
CONTRAST = 40  # levels by which ink is darker than the paper
OFF_HUE = 0.09  # in RGB from 0 to 1
EXACT = 0.18  # share of its depth within which a pixel has a look's very colour
LEAST_DEPTH = 0.55  # share of its colour that the middle of a thin stroke has
UNIQUE = 0.03  # in RGB from 0 to 1, by which a pixel suits one hue better than any other
PALEST = 0.6  # of 1; a paler colour is as likely that of a band or a grid
STEM = 0.2  # probability of an error bar
TICK_REACH = 0.9  # text heights from the frame


def missed_ink(plot: PlotInk, looks: Sequence[Look], others: Sequence[Look]) -> tuple[Cells, Indices]:
    """Its pixels, and the look that each belongs to. `others` are sought no further, but explain their ink."""
    ink, shade = plot.ink, plot.shade
    widths = [line_width(look.line) for look in looks if look.line is not None]
    if not widths:
        return (np.zeros(0, np.intp),) * 2, np.zeros(0, np.intp)
    is_other = plot.is_worded | (ink.maps["text"] > 0.5) | (ink.maps["bar"] > 0.5)
    flat = np.flatnonzero((shade < ceil(255 * plot.paper.min() - CONTRAST)) & plot.is_open & ~is_other)
    rows, columns = np.divmod(flat, shade.shape[1])
    colours = np.array([stroke_colour(look) for look in (*looks, *others)], np.float32)
    depth, full = plot.paper[:, None] - ink.colours_at(flat), plot.paper - colours
    fullness = (full**2).sum(axis=1, keepdims=True)
    share = full @ depth / np.maximum(fullness, 1e-3)
    off = np.sqrt(np.maximum((depth**2).sum(axis=0) - share**2 * fullness, 0) / 2)
    rival_off = np.where(share < 1 + EXACT, off, np.inf)

    side = 2 * round(max(widths) / 2) + 1
    near_line = cv2.dilate(plot.on_line.view(np.uint8), np.ones((side, side), np.uint8))
    is_clear = ~plot.on_marker.take(flat) & (near_line.take(flat) == 0)
    is_thin = cv2.morphologyEx(shade, cv2.MORPH_BLACKHAT, np.ones((THIN, THIN), np.uint8)).take(flat) > CONTRAST
    is_inner = plot.depth_inside(np.column_stack([columns, rows]) + 0.5) > TICK_REACH * plot.unit
    owners, lowest = np.full(len(flat), -1), np.full(len(flat), np.inf)
    for index, look in enumerate(looks):
        if look.line is None:
            continue
        grey, miss, has_hue = is_grey(colours[index]), np.abs(1 - share[index]), off[index] < OFF_HUE
        is_exact = (miss < EXACT) & (not grey)
        is_stroke = is_thin & (share[index] > LEAST_DEPTH) & (share[index] < 1 + EXACT) & (is_inner | (not grey))
        fits = has_hue & is_clear & (is_stroke | is_exact) & (colours[index].min() < PALEST)
        if look.entries:
            unique = np.flatnonzero(has_hue & is_exact & ~fits)
            rivals = np.delete(rival_off[:, unique], index, axis=0).min(axis=0, initial=np.inf)
            unique = unique[(off[index, unique] + UNIQUE < rivals) & (ink.maps["stem"].take(flat[unique]) < STEM)]
            if len(unique):
                unique = unique[~_is_seen(plot, colours[index], side).take(flat[unique])]
            if len(unique):
                fits[unique] = ~_blobs(plot, flat[is_exact]).take(flat[unique])
        cost = off[index] + 0.2 * miss
        fits &= cost < lowest
        owners[fits], lowest[fits] = index, cost[fits]
    return (rows[owners >= 0], columns[owners >= 0]), owners[owners >= 0]


def _is_seen(plot: PlotInk, colour: Floats, width: int) -> NDArray[np.bool_]:
    """Where the network did see a line of this colour."""
    (points, traits), seen = plot.line_ink, np.zeros(plot.is_open.shape, np.uint8)
    seen[plot.ink.cells(points[colour_cost(traits[:, channels.LINE_COLOUR], colour) < 1.5])] = 1
    return cv2.dilate(seen, np.ones((width, width), np.uint8)) > 0


def _blobs(plot: PlotInk, flat_cells: Indices) -> NDArray[np.bool_]:
    """Where ink of a line's colour fills a marker, and around that."""
    inked = np.zeros(plot.is_open.shape, np.uint8)
    inked.put(flat_cells, plot.in_marker.take(flat_cells))
    return cv2.dilate(cv2.erode(inked, np.ones((4, 4), np.uint8)), np.ones((2 * THIN + 1,) * 2, np.uint8)) > 0
