"""Histograms that the readers of bars lose: see-through ones that overlap, and one under a curve of its colour.

A fill of opacity a adds its own colour to 1 - a of what lies beneath. So each colour tells which fills cover a pixel.
"""

from dataclasses import replace
from itertools import permutations, product

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from plotlift.arrays.planes import greatest
from plotlift.model.series import Plot, Series
from plotlift.stages.series.layers import swatches
from plotlift.stages.series.prompted.bins import as_bins, heights_of
from plotlift.stages.series.prompted.view import Floats, Map, View

FLAT, SAME_COLOUR = 12, 16  # levels across a pixel within a fill; and from its colour to the one expected
MOST_FILLS, SAMPLES = 4, 800
FURTHER_FILL = 4  # levels by which a mixed colour must suit better than a pure one
OPACITIES = np.arange(0.2, 0.91, 0.05)
FILLED = 0.01  # of the plot area, at least
EXPLAINED, MIXED = 0.85, 0.04  # shares of the filled pixels: that have an expected colour, and that have a mixed one
ON_TOP = 0.06  # share of the filled columns in which a fill is the highest, where no legend shows it
STANDING = 0.9  # share of the fill that rises from the baseline
LEVEL, OFF = 0.7, 6  # the most that level tops may miss by, as a share of what slopes do; and in pixels a column
ON_STEPS = 0.6  # share of a line's vertices that lie on the tops of bins, if it is their outline


def with_histograms(view: View, plot: Plot) -> Plot:
    if plot.panel.across.is_category or plot.panel.up.is_category or view.scene.hints:
        return plot
    fills, is_mixed = _fills(view)
    if not fills or not is_mixed and any(series.kind == "bars" for series in plot.series):
        return plot
    every = np.maximum.reduce([fill for _, _, fill in fills])
    found = []
    for name, colour, fill in fills:
        if bins := as_bins(view, fill, name, every):
            red, green, blue = np.abs(255 * view.negative - colour).astype(int).tolist()
            found.append(replace(bins, style=replace(bins.style, colour=(red, green, blue))))
    if not found or not _redraws(view, found, every):
        return plot
    curves = (series for series in plot.series if series.kind == "line" and not _outlines(series, found))
    return replace(plot, series=(*found, *curves), doubts=())


def _redraws(view: View, histograms: list[Series], fill: Map) -> bool:
    """Whether bins that stand on the baseline give the fill, and their level tops its edge better than slopes do."""
    scale, box = view.scene.panel.up.scale, view.scene.panel.box
    zero = float(scale.to_pixel(0.0)) if scale and scale.kind == "linear" else box.bottom
    base = round(view.from_picture((0, min(zero, box.bottom)))[1])
    heights, across = heights_of(fill[: max(base, 1)][::-1]), np.arange(fill.shape[1]) + 0.5
    level, sloped = np.zeros((2, len(across)))
    for series in histograms:
        x, y = view.from_picture([(mark.x, mark.y) for mark in series.marks]).T
        nearest = np.abs(across[:, None] - x).argmin(1)
        is_in = np.abs(across - x[nearest]) < series.style.size * view.scale / 2
        level, sloped = np.maximum([level, sloped], is_in * (base - np.array([y[nearest], np.interp(across, x, y)])))
    off_level, off_sloped = (np.abs(each - heights)[heights > 0].clip(max=OFF).sum() for each in (level, sloped))
    return bool(heights.sum() > STANDING * (fill == 1).sum() and off_level < LEVEL * off_sloped)


def _fills(view: View) -> tuple[list[tuple[str, Floats, Map]], bool]:
    """Each with its name and colour; and whether they overlap. Empty unless they account for the plot's flat ink."""
    window = view.pixels[view.box.slices]
    is_flat = greatest(cv2.morphologyEx(window, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))) < FLAT
    ground = np.median(window[: len(window) // 8 + 1].reshape(-1, 3), axis=0)
    is_filled = is_flat & (greatest(cv2.absdiff(window, np.append(ground, 0.0))) > SAME_COLOUR)
    if is_filled.mean() < FILLED:
        return [], False
    keyed = [(name, np.abs(255.0 * view.negative - np.array(colour))) for name, colour in swatches(view.scene)]
    named = keyed or [("", colour) for colour in _top_colours(window, is_filled)]
    if not 0 < len(named) <= MOST_FILLS:
        return [], False
    colours, seen = np.array([colour for _, colour in named]), window[is_filled]
    seen = seen[:: 1 + len(seen) // SAMPLES]
    covers = np.array(sorted(product((0, 1), repeat=len(colours)), key=sum))
    orders = [list(order) for order in permutations(range(len(colours)))]
    tried = [_mixed(colours[order], covers[:, order], ground, opacity) for opacity in OPACITIES for order in orders]
    mixes = min(tried, key=lambda each: cdist(seen, each).min(1).clip(max=2 * SAME_COLOUR).mean())
    tolls = FURTHER_FILL * (covers.sum(1) > 1)
    gaps = cdist(seen, mixes, "chebyshev") + tolls
    if (gaps.min(1) < SAME_COLOUR).mean() < EXPLAINED:
        return [], False
    gaps_by_pixel = cdist(window.reshape(-1, 3), mixes, "chebyshev") + tolls
    # A pixel of no expected colour, such as an outline's, counts neither way.
    shares = np.where(gaps_by_pixel.min(1)[:, None] < 2 * SAME_COLOUR, covers[gaps_by_pixel.argmin(1)], 0.5)
    maps = np.zeros((len(named), *view.pixels.shape[:2]), np.float32)
    maps[:, *view.box.slices] = shares.T.reshape(-1, *window.shape[:2])
    fills = [(name, colour, fill) for (name, colour), fill in zip(named, maps, strict=True)]
    return fills, bool((covers[gaps.argmin(1)].sum(1) > 1).mean() > MIXED)


def _top_colours(window: np.ndarray, is_filled: np.ndarray) -> list[Floats]:
    """The highest fill of a column lies on nothing but the ground."""
    columns = np.flatnonzero(is_filled.sum(0) > 3)
    tops, colours = window[is_filled.argmax(0)[columns], columns].astype(float), []
    while len(tops):
        alike = cdist(tops, tops, "chebyshev") < SAME_COLOUR
        own = alike[alike.sum(1).argmax()]
        if own.sum() < ON_TOP * len(columns):
            break
        colours.append(np.median(tops[own], axis=0))
        tops = tops[~own]
    return colours


def _mixed(colours: Floats, covers: np.ndarray, ground: Floats, opacity: float) -> Floats:
    """The colour under each set of fills, drawn in their order."""
    mixes = np.tile(ground, (len(covers), 1))
    for colour, is_covered in zip(colours, covers.T > 0, strict=True):
        mixes[is_covered] = colour + (1 - opacity) * (mixes[is_covered] - ground)
    return mixes


def _outlines(line: Series, histograms: list[Series]) -> bool:
    x, y = np.array([(mark.x, mark.y) for mark in line.marks]).T
    tops = np.array([(mark.x, mark.y, series.style.size) for series in histograms for mark in series.marks])
    is_on = (np.abs(x[:, None] - tops[:, 0]) < tops[:, 2] / 2 + 1) & (np.abs(y[:, None] - tops[:, 1]) < 1.5)
    return bool(is_on.any(1).mean() > ON_STEPS)
