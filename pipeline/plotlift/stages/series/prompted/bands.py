"""The edges of a series' band, from the network's map of it."""

import numpy as np

from plotlift.stages.series.prompted.view import Drawn, Floats, View, sampled

WAYS = np.array([(0, -1), (0, 1)])
EVEN_BAND = 0.42  # probability
BANDED_SHARE, LEAST_BAND = 0.3, 1.5  # of a line's columns, in which the band is so many pixels high
FRAME = 1.0  # pixels from the frame, within which an end counts as cut off


def band_edges(view: View, drawn: Drawn, points: Floats) -> Floats:
    """Above and below each point, as far as the band holds more than it lacks."""
    ends = np.full((len(points), len(WAYS)), np.nan)
    if drawn.band.max() < EVEN_BAND:
        return ends
    lengths = np.arange(0.5, 2 * np.count_nonzero(drawn.band > EVEN_BAND, axis=0).max() + view.unit)
    for side, way in enumerate(WAYS):
        odds = sampled(drawn.band, points[:, None] + lengths[:, None] * way, 2)
        reach = np.pad((odds - EVEN_BAND).cumsum(1), ((0, 0), (1, 0))).argmax(1)
        # The cover of the pixels about the edge gives its fraction.
        near = np.pad(odds, ((0, 0), (2, 3)), "edge")[np.arange(len(points))[:, None], reach[:, None] + np.arange(4)]
        fraction = np.where(reach > 2, near.sum(1) / near.max(1).clip(EVEN_BAND) - 2, 0)
        ends[:, side] = points[:, 1] + way[1] * (reach + fraction)
    if (ends[:, 1] - ends[:, 0] > LEAST_BAND).mean() < BANDED_SHARE:
        return np.full_like(ends, np.nan)
    return np.where((ends < view.box.top + FRAME) | (ends > view.box.bottom - FRAME), np.nan, ends)
