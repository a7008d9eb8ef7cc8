"""The pixels that lie on a line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels import channels
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices, widened
from plotlift.series.pixels.looks import Look
from plotlift.series.pixels.missed import PALEST, STEM, missed_ink

FRAME_REACH = 2.0  # pixels from the plot area's edge within which grey ink is the frame
GRID_SHARE = 0.25  # of a grid line's length that is inked; it may be dotted
GRID_SHADE = 50  # levels by which a data line must be darker than the grid line under it
MISSED_ODDS = 0.26  # given to ink that has a line's colour, where the network saw none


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


def find_ridge(ground: Ground, promised: Sequence[Look] = (), others: Sequence[Look] = ()) -> Ridge:
    ink, seen = ground.ink, ground.on_line
    owner = missed_ink(ground, promised, others)
    columns, rows = np.nonzero(((seen | (owner > 0)) & ground.is_open).T)
    owners, traits = owner[rows, columns], np.empty((len(rows), channels.TRAITS), np.float32)
    traits[seen[rows, columns]] = ground.line_ink[1]
    for number in np.unique(owners[owners > 0]):
        traits[owners == number] = promised[number - 1].line
    odds = np.where(owners > 0, MISSED_ODDS, ink.maps["line"][rows, columns])
    ridge = Ridge(rows, columns, odds, traits, (owners > 0) & (widened(ink.maps["stem"])[rows, columns] > STEM))
    is_inside = ground.depth_inside(ridge.points) > FRAME_REACH
    return ridge.only(~_is_furniture(ground, ridge) & (is_inside | (owners == 0)))


def _on_grid(ground: Ground, ridge: Ridge) -> NDArray[np.bool_]:
    """The network takes stretches of a dark grid for data. A grid shows at most ticks, in one shade."""
    shade = ground.shade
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
