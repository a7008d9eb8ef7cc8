"""What other readers lose: see-through histograms and areas that overlap, and bins under a curve of their colour."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.ndimage import median_filter

from plotlift.model.series import Plot, Series, Style
from plotlift.stages.series.covers import legend_covers, with_hidden
from plotlift.stages.series.prompted.bins import as_bins, heights_of
from plotlift.stages.series.prompted.lines import telling_vertices
from plotlift.stages.series.prompted.marks import POINT_SIGMA, to_marks
from plotlift.stages.series.prompted.view import Floats, Map, View
from plotlift.stages.series.see_through import Fill, find_fills

STANDING = 0.9  # share of the fill that rises from the baseline
LEVEL, OFF = 0.7, 6  # the most that level tops may miss by, as a share of what slopes do; and in pixels a column
ON_STEPS = 0.6  # share of a line's vertices that lie on the tops of bins, if it is their outline
OWN_BINS = 0.7  # of the misfit of the bins that all share, that a histogram's own may have


def with_overlaps(view: View, plot: Plot) -> Plot:
    if plot.panel.across.is_category or plot.panel.up.is_category or view.scene.hints:
        return plot
    fills, is_mixed = find_fills(view)
    if not fills or not is_mixed and any(series.kind == "bars" for series in plot.series):
        return plot
    every, base = np.maximum.reduce([fill.cover for fill in fills]), _baseline(view)
    if not _stands(every, base):
        return plot
    found = [bins for fill in fills if (bins := _histogram(view, fill, every, base))]
    off_level, off_sloped = _misfits(view, found, every, base)
    if off_level < LEVEL * off_sloped:
        curves = (series for series in plot.series if series.kind == "line" and not _outlines(series, found))
        return _with_series(view, plot, (*found, *curves))
    is_stepped = any(series.kind == "bars" for series in plot.series) and len(found) == len(fills)
    if is_stepped or not (is_mixed and all(_stands(fill.cover, base) for fill in fills)):  # bands float
        return plot
    others = (series for series in plot.series if series.name not in ("", *(fill.name for fill in fills)))
    return _with_series(view, plot, (*(_area(view, fill, every, base) for fill in fills), *others))


def _with_series(view: View, plot: Plot, found: Iterable[Series]) -> Plot:
    covers = legend_covers(view.scene)
    return replace(plot, series=tuple(replace(s, marks=with_hidden(s.marks, covers)) for s in found), doubts=())


def _baseline(view: View) -> int:
    scale, box = view.scene.panel.up.scale, view.scene.panel.box
    zero = float(scale.to_pixel(0.0)) if scale and scale.kind == "linear" else box.bottom
    return max(round(view.from_picture((0, min(zero, box.bottom)))[1]), 1)


def _stands(cover: Map, base: int) -> bool:
    return bool(_heights(cover, base).sum() > STANDING * (cover == 1).sum())


def _heights(cover: Map, base: int) -> Floats:
    return heights_of(cover[:base][::-1])


def _histogram(view: View, fill: Fill, every: Map, base: int) -> Series | None:
    """Most share their bins, but each may have its own."""
    shared = as_bins(view, fill.cover, fill.name, every)
    if own := as_bins(view, fill.cover, fill.name, has_own_sides=True):
        misfits = [_misfits(view, [each], fill.cover, base)[0] if each else np.inf for each in (own, shared)]
        shared = own if misfits[0] < OWN_BINS * misfits[1] else shared
    return shared and replace(shared, style=replace(shared.style, colour=fill.colour))


def _area(view: View, fill: Fill, every: Map, base: int) -> Series:
    """Over the width of all the fills. Its edge lies midway in an outline."""
    across = np.flatnonzero(_heights(every, base))
    across = np.arange(across[0], across[-1] + 1)
    cover = fill.cover[:base][::-1, across]
    first, last = (heights_of(cover + nudge) for nudge in (-0.01, 0.01))
    heights = median_filter(np.where(last - first < view.unit / 2, (first + last) / 2, first), 5, mode="nearest")
    top = np.column_stack([across + 0.5, base - heights])
    return Series("area", to_marks(view, top[telling_vertices(top, 0.5)], POINT_SIGMA), Style(fill.colour), fill.name)


def _misfits(view: View, histograms: list[Series], cover: Map, base: int) -> tuple[float, float]:
    """By how much the edge of a fill is missed by the level tops of bins, and by slopes between them."""
    heights, across = _heights(cover, base), np.arange(cover.shape[1]) + 0.5
    level, sloped = np.zeros((2, len(across)))
    for series in histograms:
        x, y = view.from_picture([(mark.x, mark.y) for mark in series.marks]).T
        nearest = np.abs(across[:, None] - x).argmin(1)
        is_in = np.abs(across - x[nearest]) < series.style.size * view.scale / 2
        level, sloped = np.maximum([level, sloped], is_in * (base - np.array([y[nearest], np.interp(across, x, y)])))
    off_level, off_sloped = (np.abs(each - heights)[heights > 0].clip(max=OFF).sum() for each in (level, sloped))
    return float(off_level), float(off_sloped)


def _outlines(line: Series, histograms: list[Series]) -> bool:
    x, y = np.array([(mark.x, mark.y) for mark in line.marks]).T
    tops = np.array([(mark.x, mark.y, series.style.size) for series in histograms for mark in series.marks])
    is_on = (np.abs(x[:, None] - tops[:, 0]) < tops[:, 2] / 2 + 1) & (np.abs(y[:, None] - tops[:, 1]) < 1.5)
    return bool(is_on.any(1).mean() > ON_STEPS)
