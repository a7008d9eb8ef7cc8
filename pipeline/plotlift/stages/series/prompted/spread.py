"""The ends of a series' error bars, and the edges of its band. Each is a row of top, bottom, left and right."""

import numpy as np

from plotlift.stages.series.prompted.view import Drawn, Floats, View, sampled

WAYS = np.array([(0, -1), (0, 1), (-1, 0), (1, 0)])
STEP = 0.5  # pixels between the samples along a stem
EVEN_STEM, STEM_WEIGHT = (
    0.3,
    0.25,
)  # the probability at which a pixel of stem is worth nothing; and its weight in logits
LIKELY_END, FAINT_END, LIKELY_SHARE = 0.22, 0.04, 0.3  # a series has error bars if so many of its ends are likely
EVEN_BAND = 0.42  # probability
BANDED_SHARE, LEAST_BAND = 0.3, 1.5  # of a line's columns, in which the band is so many pixels high
FRAME = 1.0  # pixels from the frame, within which an end counts as cut off


def error_bars(view: View, drawn: Drawn, points: Floats) -> Floats:
    ends = np.full((len(points), 4), np.nan)
    for side, way in enumerate(WAYS):
        stem = drawn.stem_up if way[1] else drawn.stem_across
        if stem.max() < EVEN_STEM or not len(points):
            continue
        inked = np.count_nonzero(stem > EVEN_STEM / 2, axis=0 if way[1] else 1).max()
        lengths = np.arange(1, 2 * inked + view.unit, STEP)
        places = points[:, None] + lengths[:, None] * way
        odds = np.maximum.reduce([sampled(drawn.end, places + aside * way[::-1]) for aside in (-1, 0, 1)])
        stems = sampled(stem, places, 2)
        scores = STEM_WEIGHT * STEP * (np.minimum(stems, 2 * EVEN_STEM) - EVEN_STEM).cumsum(1)
        best = (scores + np.log(odds + FAINT_END / 4)).argmax(1)
        around = (best[:, None] + np.arange(-4, 5)).clip(0, len(lengths) - 1)
        weights = np.take_along_axis(odds, around, 1) ** 2
        strength, length = np.sqrt(weights.max(1)), (weights * lengths[around]).sum(1) / (weights.sum(1) + 1e-12)
        if (strength > LIKELY_END).mean() >= LIKELY_SHARE:
            ends[:, side] = np.where(strength > FAINT_END, points @ np.abs(way) + way.sum() * length, np.nan)
    return ends


def band_edges(view: View, drawn: Drawn, points: Floats) -> Floats:
    """Above and below each point, as far as the band holds more than it lacks."""
    ends = np.full((len(points), 4), np.nan)
    if drawn.band.max() < EVEN_BAND:
        return ends
    lengths = np.arange(0.5, 2 * np.count_nonzero(drawn.band > EVEN_BAND, axis=0).max() + view.unit)
    for side, way in enumerate(WAYS[:2]):
        odds = sampled(drawn.band, points[:, None] + lengths[:, None] * way, 2)
        reach = np.pad((odds - EVEN_BAND).cumsum(1), ((0, 0), (1, 0))).argmax(1)
        # The cover of the pixels about the edge gives its fraction.
        near = np.pad(odds, ((0, 0), (2, 3)), "edge")[np.arange(len(points))[:, None], reach[:, None] + np.arange(4)]
        fraction = np.where(reach > 2, near.sum(1) / near.max(1).clip(EVEN_BAND) - 2, 0)
        ends[:, side] = points[:, 1] + way[1] * (reach + fraction)
    if (ends[:, 1] - ends[:, 0] > LEAST_BAND).mean() < BANDED_SHARE:
        return np.full_like(ends, np.nan)
    return np.where((ends < view.box.top + FRAME) | (ends > view.box.bottom - FRAME), np.nan, ends)
