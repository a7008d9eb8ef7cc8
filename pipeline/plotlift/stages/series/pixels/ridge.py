"""The pixels that lie on a line."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest, least
from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import LINE_TRAITS, Floats, Indices, widened
from plotlift.stages.series.pixels.looks import Look
from plotlift.stages.series.pixels.missed import PALEST, STEM, missed_ink
from plotlift.stages.series.pixels.plot_ink import GRID_SHADE, PlotInk

FRAME_REACH = 2.0  # pixels from the plot area's edge within which grey ink is the frame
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

    def only(self, kept: Indices | NDArray[np.bool_]) -> "Ridge":
        return Ridge(self.rows[kept], self.columns[kept], self.odds[kept], self.traits[kept], self.is_stem[kept])


def find_ridge(plot: PlotInk) -> Ridge:
    """As the network saw it."""
    points, traits = plot.line_ink
    rows, columns = plot.ink.cells(points)
    ridge = Ridge(rows, columns, plot.ink.maps["line"][rows, columns], traits, np.zeros(len(rows), bool))
    return ridge.only(~_is_furniture(plot, ridge))


def with_missed(plot: PlotInk, seen: Ridge, promised: Sequence[Look], others: Sequence[Look] = ()) -> Ridge:
    """And the ink of some looks' colours that it did not see as their lines."""
    cells, owners = missed_ink(plot, promised, others)
    if not len(owners):
        return seen
    lines = np.array([np.zeros(LINE_TRAITS) if look.line is None else look.line for look in promised], np.float32)
    is_stem = widened(plot.ink.maps["stem"])[cells] > STEM
    missed = Ridge(*cells, np.full(len(owners), MISSED_ODDS, np.float32), lines[owners], is_stem)
    missed = missed.only(~_is_furniture(plot, missed) & (plot.depth_inside(missed.points) > FRAME_REACH))
    is_missed = np.zeros(plot.is_open.shape, bool)
    is_missed[cells] = True
    parts = seen.only(~is_missed[seen.rows, seen.columns]), missed
    ridge = Ridge(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Ridge)))
    return ridge.only(np.argsort(ridge.columns * len(is_missed) + ridge.rows, kind="stable"))


def _on_grid(plot: PlotInk, ridge: Ridge) -> NDArray[np.bool_]:
    """The network takes stretches of a dark grid for data."""
    on_grid, shade = np.zeros(len(ridge.rows), bool), plot.shade[ridge.rows, ridge.columns]
    for lines, places, count in zip(plot.grid, (ridge.rows, ridge.columns), plot.shade.shape, strict=True):
        if lines:
            is_ruled = np.abs(np.arange(count) + 0.5 - np.array(list(lines))[:, None]).min(axis=0) < FRAME_REACH
            on_grid |= is_ruled[places] & (shade > median(list(lines.values())) - GRID_SHADE)
    return on_grid


def _is_furniture(plot: PlotInk, ridge: Ridge) -> NDArray[np.bool_]:
    """Grey ink along the frame or the grid, or in a legend's box. A pale grid may have any hue."""
    inside = plot.depth_inside(ridge.points)
    colours = ridge.traits[:, channels.LINE_COLOUR]
    grey, pale = greatest(colours) - least(colours) < 0.14, least(colours) > PALEST
    is_edge = (inside < FRAME_REACH) | plot.is_closed[ridge.rows, ridge.columns]
    return np.asarray((grey & is_edge) | ((grey | pale) & _on_grid(plot, ridge)))
