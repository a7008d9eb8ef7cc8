"""The ink straight above, below or beside a point, where the stem of an error bar would be."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats

LANES = np.array([-4, -1, 0, 1, 4])  # pixels beside the stem: its surroundings, and itself
CONTRAST = 45  # levels by which a stem stands out from both sides
LEAST_BARE = 3  # pixels of stem that nothing covers
FADED = 0.55  # of the stem's depth; a grid line may run on where the stem ends, but paler
HUE_STRAY = 0.04  # in the cosine between two depths of colour


@dataclass(frozen=True, eq=False)
class Stem:
    """A sample for each pixel, from the point outward, until the ink ends."""

    bare: NDArray[np.bool_]  # a thin stroke, and nothing else
    own_colour: Floats  # 0 to 1
    leaves_plot: bool

    def tips(self) -> list[float]:
        """Where it may end, by its ink alone: with its last bare stretch, or where its colour ends."""
        tips = []
        for inked in (self.bare, self.bare & (self.own_colour > 0.5)):
            places = np.flatnonzero(inked)
            if len(places) >= LEAST_BARE and not (self.leaves_plot and places[-1] >= len(inked) - 6):
                tips.append(float(places[-1]) + 0.5)
        return tips


def follow_stem(ground: Ground, point: Floats, direction: Floats, colour: Floats, radius: float) -> Stem:
    box = ground.box
    room = max(
        float((corner - point) @ direction) for corner in np.array([(box.left, box.top), (box.right, box.bottom)])
    )
    reach = np.arange(max(int(room) + 1, 1))
    probes = point + reach[:, None, None] * direction + LANES[:, None] * direction[::-1]
    cells = ground.ink.cells(probes)
    depth = 255.0 - ground.ink.pixels[cells]
    shade = depth.max(axis=-1)
    centre, sides = shade[:, 1:4].max(axis=1), shade[:, [0, 4]]
    standing = centre - sides.max(axis=1)
    is_centred = shade[:, 2] > sides.max(axis=1) + 0.3 * standing
    bare = (standing > CONTRAST) & is_centred & (reach > radius) & ~ground.in_marker[cells][:, 2]
    first = np.flatnonzero(bare)[:5]
    paper = sides[first].mean() if len(first) else 0
    least = paper + FADED * (centre[first].mean() - paper) if len(first) else 255
    blank = (centre < least) & (reach > radius + 1)
    gaps = np.flatnonzero(blank[:-1] & blank[1:])
    stop = int(gaps[0]) if len(gaps) else len(reach)
    ink, wanted = depth[:, 1:4].sum(axis=1) - 3 * depth[:, [0, 4]].min(axis=1), 1.01 - colour
    cosine = ink @ wanted / (np.linalg.norm(ink, axis=1) * np.linalg.norm(wanted) + 1e-6)
    return Stem(bare[:stop], np.exp((cosine[:stop] - 1) / HUE_STRAY), leaves_plot=not len(gaps))
