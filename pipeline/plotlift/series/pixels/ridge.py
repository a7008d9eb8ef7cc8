"""The pixels that lie on a line."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels import channels
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices, widened
from plotlift.series.pixels.looks import Look, is_grey, stroke_colour
from plotlift.series.pixels.traits import line_width

FRAME_REACH = 2.0  # pixels from the plot area's edge within which grey ink is the frame
EXACT = 0.15  # share of its depth within which a pixel has a look's very colour
GRID_SHARE = 0.25  # of a grid line's length that is inked; it may be dotted
GRID_SHADE = 50  # levels by which a data line must be darker than the grid line under it
PALEST = 0.6  # of 1; a paler colour is as likely that of a band or a grid
MISSED_ODDS = 0.26
STEM = 0.2  # probability
THIN = 7  # pixels across a stroke, at most
STROKE_CONTRAST = 45  # levels
OFF_HUE = 0.09  # in RGB from 0 to 1
LEAST_DEPTH = 0.55  # share of its colour that the middle of a thin stroke has
TICK_REACH = 0.9  # text heights from the frame


@dataclass(frozen=True, eq=False)
class Ridge:
    """Column by column."""

    rows: Indices
    columns: Indices
    odds: Floats
    traits: Floats
    is_stem: NDArray[np.bool_]  # as likely an error bar: a line may pass through it, but gains nothing

    @property
    def points(self) -> Floats:
        return np.column_stack([self.columns, self.rows]) + 0.5

    def only(self, kept: NDArray[np.bool_]) -> "Ridge":
        return Ridge(self.rows[kept], self.columns[kept], self.odds[kept], self.traits[kept], self.is_stem[kept])


def find_ridge(ground: Ground, promised: Sequence[Look] = ()) -> Ridge:
    ink, seen = ground.ink, ground.on_line
    owner = _missed_ink(ground, seen, promised)
    columns, rows = np.nonzero(((seen | (owner > 0)) & ground.is_open).T)
    owners, traits = owner[rows, columns], np.empty((len(rows), channels.TRAITS), np.float32)
    traits[owners == 0] = ground.line_ink[1]
    for number in np.unique(owners[owners > 0]):
        traits[owners == number] = promised[number - 1].line
    odds = np.where(owners > 0, MISSED_ODDS, ink.maps["line"][rows, columns])
    ridge = Ridge(rows, columns, odds, traits, (owners > 0) & (widened(ink.maps["stem"])[rows, columns] > STEM))
    is_inside = ground.depth_inside(ridge.points) > FRAME_REACH
    return ridge.only(~_is_furniture(ground, ridge) & (is_inside | (owners == 0)))


def _missed_ink(ground: Ground, seen: NDArray[np.bool_], promised: Sequence[Look]) -> NDArray[np.uint8]:
    """Numbers, from 1, the look whose colour a pixel has where the network saw no line.

    Seen from close by, a long level or upright stretch passes for a frame or an error bar, and a scribble for a fill.
    """
    ink, owner = ground.ink, np.zeros(seen.shape, np.uint8)
    lines = {
        k: look
        for k, look in enumerate(promised[:255], 1)
        if look.line is not None and stroke_colour(look).min() < PALEST
    }
    if not lines:
        return owner
    shade = np.minimum(np.minimum(ink.pixels[..., 0], ink.pixels[..., 1]), ink.pixels[..., 2])
    is_thin = cv2.morphologyEx(shade, cv2.MORPH_BLACKHAT, np.ones((THIN, THIN), np.uint8)) > STROKE_CONTRAST
    side = 2 * round(max(line_width(look.line) for look in lines.values() if look.line is not None) / 2) + 1
    is_other = cv2.dilate(seen.astype(np.uint8), np.ones((side, side), np.uint8)) > 0
    is_other |= ground.is_worded | (ink.maps["text"] > 0.5) | (ink.maps["bar"] > 0.5) | ground.on_marker
    cells = np.nonzero((shade < 255 * ground.paper.min() - STROKE_CONTRAST) & ground.is_open & ~is_other)
    depth, full = ground.paper - ink.pixels[cells] / 255, ground.paper - [stroke_colour(k) for k in lines.values()]
    share = depth @ full.T / np.maximum((full**2).sum(axis=1), 1e-3)
    off = np.abs(depth[:, None] - share[..., None] * full).max(axis=2, initial=0)
    grey = np.array([is_grey(stroke_colour(look)) for look in lines.values()])
    is_inner = ground.depth_inside(np.column_stack(cells[::-1]) + 0.5) > TICK_REACH * ground.unit
    is_stroke = is_thin[cells][:, None] & (share > LEAST_DEPTH) & (~grey | is_inner[:, None])
    fits = (off < OFF_HUE) & (share < 1 + EXACT) & (is_stroke | (~grey & (share > 1 - EXACT)))
    best = np.where(fits, off + 0.2 * np.abs(1 - share), np.inf).argmin(axis=1)
    owner[cells] = np.array(list(lines))[best] * fits.any(axis=1)
    return owner


def _on_grid(ground: Ground, ridge: Ridge) -> NDArray[np.bool_]:
    """The network takes stretches of a dark grid for data. A grid shows at most ticks, in one shade."""
    shade = ground.ink.pixels.min(axis=2)
    on_grid, (rows, columns) = np.zeros(len(ridge.rows), bool), ground.box.slices
    sides = ((shade[:, columns], ground.levels, ridge.rows), (shade[rows].T, ground.stations, ridge.columns))
    for lanes, ticks, places in sides:
        lines = {tick: found for tick in ticks if (found := _grid_shade(lanes, tick)) is not None}
        if len(lines) >= max(3, len(ticks) / 2):
            is_as_pale = shade[ridge.rows, ridge.columns] > np.median(list(lines.values())) - GRID_SHADE
            on_grid |= is_as_pale & (np.abs(places[:, None] + 0.5 - list(lines)).min(axis=1) < FRAME_REACH)
    return on_grid


def _grid_shade(lanes: NDArray[np.uint8], tick: float) -> float | None:
    if not 4 <= (lane := int(tick)) < len(lanes) - 4:
        return None
    line = lanes[lane - 1 : lane + 2].min(axis=0).astype(int)
    is_inked = line < np.minimum(lanes[lane - 4], lanes[lane + 4]).astype(int) - GRID_SHADE / 2
    return float(np.percentile(line[is_inked], 25)) if is_inked.mean() > GRID_SHARE else None


def _is_furniture(ground: Ground, ridge: Ridge) -> NDArray[np.bool_]:
    """Grey ink along the frame or the grid, or in a legend's box. A pale grid may have any hue."""
    inside = ground.depth_inside(ridge.points)
    grey = np.ptp(ridge.traits[:, channels.LINE_COLOUR], axis=1) < 0.14
    pale = ridge.traits[:, channels.LINE_COLOUR].min(axis=1) > PALEST
    is_edge = (inside < FRAME_REACH) | ground.is_closed[ridge.rows, ridge.columns]
    return np.asarray((grey & is_edge) | ((grey | pale) & _on_grid(ground, ridge)))
