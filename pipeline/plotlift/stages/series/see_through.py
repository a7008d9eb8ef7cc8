"""Fills that overlap.

A fill of opacity a adds its own colour to 1 - a of what lies beneath. So each colour tells which fills cover a pixel.
"""

from itertools import permutations, product
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from plotlift.arrays.planes import greatest
from plotlift.model.geometry import Colour
from plotlift.stages.series.covers import legend_covers, uncovered
from plotlift.stages.series.layers import swatches
from plotlift.stages.series.prompted.view import Floats, Map, View
from plotlift.stages.series.unframed.samples import colour_of

FLAT, SAME_COLOUR = 12, 16  # levels across a pixel within a fill; and from its colour to the one expected
OUTLINE = 3  # pixels beside a fill; further off, the ink of no fill is the frame
MOST_FILLS, SAMPLES = 4, 800
FURTHER_FILL = 4  # levels by which a mixed colour must suit better than a pure one
OPACITIES = np.arange(0.2, 0.91, 0.05)
FILLED = 0.01  # of the plot area, at least
EXPLAINED, MIXED = 0.85, 0.015  # shares of the filled pixels: that have an expected colour, and that have a mixed one
ON_TOP = 0.06  # share of the filled columns in which a fill is the highest, where no legend shows it


class Fill(NamedTuple):
    name: str
    colour: Colour
    cover: Map  # by pixel: 1 within it, 0 outside, and a half where nothing tells


def find_fills(view: View) -> tuple[list[Fill], bool]:
    """Also whether they overlap. Empty unless they account for the plot's flat ink."""
    window = uncovered(view.pixels, map(view.box_from_picture, legend_covers(view.scene)))[view.box.slices]
    is_flat = greatest(cv2.morphologyEx(window, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))) < FLAT
    ground = np.median(window[: len(window) // 8 + 1].reshape(-1, 3), axis=0)
    ground = ground if np.ptp(ground) < SAME_COLOUR else np.full(3, 255.0)  # fills may reach the top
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
    for own in maps:
        is_reached = cv2.erode((own == 1).view(np.uint8), np.ones((2, 2), np.uint8)).max(axis=0, keepdims=True)
        own *= cv2.dilate(is_reached, np.ones((1, 2 * OUTLINE + 1), np.uint8))
    fills = [Fill(name, colour_of(view.on_light(colour)), own) for (name, colour), own in zip(named, maps, strict=True)]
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
