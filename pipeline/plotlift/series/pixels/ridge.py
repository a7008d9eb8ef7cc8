"""The pixels that lie on a line."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels import channels
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.looks import Look, is_grey, stroke_colour
from plotlift.series.pixels.traits import line_width

FRAME_REACH = 2.0  # pixels from the plot area's edge within which grey ink is the frame
EXACT = 26  # levels, in each channel, within which a pixel has a legend's very colour
GRID_SHARE = 0.25  # of a grid line's length that is inked; it may be dotted
GRID_SHADE = 50  # levels by which a data line must be darker than the grid line under it
PALEST = 0.6  # of 1; a paler colour is as likely that of a band or a grid
EXACT_ODDS = 0.45


@dataclass(frozen=True, eq=False)
class Ridge:
    """Column by column."""

    rows: Indices
    columns: Indices
    odds: Floats
    traits: Floats

    @property
    def points(self) -> Floats:
        return np.column_stack([self.columns, self.rows]) + 0.5

    def only(self, kept: NDArray[np.bool_]) -> "Ridge":
        return Ridge(self.rows[kept], self.columns[kept], self.odds[kept], self.traits[kept])


def find_ridge(ground: Ground, promised: Sequence[Look] = ()) -> Ridge:
    ink, seen = ground.ink, ground.on_line
    owner = _missed_ink(ground, seen, promised)
    columns, rows = np.nonzero(((seen | (owner > 0)) & ground.is_open).T)
    owners, traits = owner[rows, columns], np.empty((len(rows), channels.TRAITS), np.float32)
    traits[owners == 0] = ground.line_ink[1]
    for number in np.unique(owners[owners > 0]):
        traits[owners == number] = promised[number - 1].line
    ridge = Ridge(rows, columns, np.where(owners > 0, EXACT_ODDS, ink.maps["line"][rows, columns]), traits)
    is_inside = ground.depth_inside(ridge.points) > FRAME_REACH
    return ridge.only(~_is_furniture(ground, ridge) & (is_inside | (owners == 0)))


def _missed_ink(ground: Ground, seen: NDArray[np.bool_], promised: Sequence[Look]) -> NDArray[np.uint8]:
    """Numbers, from 1, the look whose own colour a pixel has, where the network saw no line: in a scribble, say."""
    ink = ground.ink
    owner = np.zeros(seen.shape, np.uint8)
    is_other = ground.is_worded | (ink.maps["stem"] > 0.3) | (ink.maps["text"] > 0.5) | (ink.maps["bar"] > 0.5)
    for number, look in enumerate(promised[:255], 1):
        if look.line is None or stroke_colour(look).min() > PALEST:
            continue
        colour = 255 * stroke_colour(look)
        exact = cv2.inRange(ink.pixels, (colour - EXACT).astype(float), (colour + EXACT).astype(float)) > 0
        if is_grey(stroke_colour(look)):
            exact &= _level_strokes(ground, exact)
        side = 2 * round(line_width(look.line) / 2) + 3
        explained = cv2.dilate((seen & exact).astype(np.uint8), np.ones((side, side), np.uint8)) > 0
        owner[exact & ~explained & ~is_other & ~seen & ~ground.on_marker] = number
    return owner


def _level_strokes(ground: Ground, inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A level grey line passes for an axis with the network. One or two of them are no grid, though."""
    inside = np.zeros_like(inked)
    inside[ground.box.grown(-2 * FRAME_REACH).slices] = True
    strokes = (
        cv2.morphologyEx(
            (inked & inside & ~ground.is_closed).astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, round(3 * ground.unit)))
        )
        > 0
    )
    is_long = strokes.sum(axis=1) > 0.4 * ground.box.width
    return np.asarray(strokes & is_long[:, None] & (np.count_nonzero(np.diff(is_long)) <= 4))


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
    """Grey ink along the frame or the grid, or in a legend's box."""
    inside = ground.depth_inside(ridge.points)
    grey = np.ptp(ridge.traits[:, channels.LINE_COLOUR], axis=1) < 0.14
    return np.asarray(
        grey & ((inside < FRAME_REACH) | ground.is_closed[ridge.rows, ridge.columns] | _on_grid(ground, ridge))
    )
