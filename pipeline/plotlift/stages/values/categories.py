"""Which tick a mark belongs to."""

from collections.abc import Sequence

import numpy as np

from plotlift.marks.bars import MIN_BAR_SLACK
from plotlift.marks.ticks import nearest, tick_pixels
from plotlift.model.axes import Axis, Tick

MARK_REACH = 0.6  # tick steps; the outermost bar of a group stays within half of one


def nearest_ticks(places: Sequence[float], axis: Axis, one_each: bool = False) -> list[Tick | None]:
    """With `one_each`, marks between the ticks get none: their categories' labels were left out."""
    pixels = tick_pixels(axis)
    if not len(pixels):
        return [None] * len(places)
    index = nearest(np.array(places), pixels)
    distance = np.abs(places - pixels[index])
    own = distance <= MARK_REACH * np.diff(pixels).max(initial=0) if len(pixels) > 1 else np.isfinite(distance)
    if one_each:
        least = np.full(len(pixels), np.inf)
        np.minimum.at(least, index, distance)
        own &= distance <= least[index] + MIN_BAR_SLACK
    return [axis.ticks[i] if is_own else None for i, is_own in zip(index.tolist(), own.tolist(), strict=True)]
