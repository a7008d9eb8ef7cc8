"""Whether a legend's sample shows an error bar: then its series has them, even if its markers hide them all."""

import numpy as np

from plotlift.arrays.planes import greatest
from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box
from plotlift.model.scene import Scene
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.traits import marker_size

REACH = 1.1  # text heights above and below the sample's middle
SHORTEST = 1.05  # text heights
BEYOND_MARKER = 1.25  # marker sizes
THIN = 0.33  # of the bar's length: the widest stem
INK_SHARE = 0.4  # of the sample's deepest ink


def has_keyed_bar(scene: Scene, draft: Draft, zoom: float) -> bool:
    samples = [entry.sample for entry in draft.look.entries if entry.sample]
    if not samples:
        return False
    size = 0.0 if draft.marker is None else marker_size(draft.marker) / zoom
    part = scene.picture.pixels[Box.around([samples[0].centre]).grown(REACH * scene.text_height).slices].astype(int)
    depth = greatest(np.abs(part - median_colour(part)))
    ink, (row, column) = depth > INK_SHARE * depth.max(), np.array(depth.shape) // 2
    on_stem = ink[:, column - 1 : column + 2].any(axis=1)
    on_stem[np.abs(np.arange(len(ink)) - row) < size / 2] = True  # a hollow marker hides the stem
    halves = [(ink[row::way], int(on_stem[row::way].argmin())) for way in (-1, 1)]
    lengths = [length for _, length in halves]
    length = sum(lengths) - 1
    if length < max(SHORTEST * scene.text_height, BEYOND_MARKER * size) or np.ptp(lengths) > 0.2 * length:
        return False
    return all(half[int(0.6 * own) : own - 1].sum(axis=1).min(initial=length) < THIN * length for half, own in halves)
