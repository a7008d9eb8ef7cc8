"""The pattern of ink along a line, which tells one broken line from another more finely than its dash's name."""

from dataclasses import dataclass

import numpy as np

from plotlift.arrays.planes import least
from plotlift.arrays.ranks import median, percentile
from plotlift.stages.series.pixels.ink import Floats, Ink

SOLID = 0.9  # share of a line's length that is inked, from which it is unbroken
STEP = 0.5  # pixels between samples


@dataclass(frozen=True, slots=True)
class Rhythm:
    inked: float  # share of the length
    period: float  # pixels from one dash to the next
    dash: float  # pixels in a long dash

    def unlike(self, other: "Rhythm") -> float:
        solid = [float(np.clip((rhythm.inked - SOLID) * 8 + 0.6, 0, 1)) for rhythm in (self, other)]
        lengths = abs(np.log(self.period / other.period)) + abs(np.log(self.dash / other.dash))
        return float(2 * abs(solid[0] - solid[1]) + (1 - max(solid)) * (lengths + 2 * abs(self.inked - other.inked)))


def rhythm_along(ink: Ink, points: Floats) -> Rhythm:
    steps = np.hypot(*np.diff(points, axis=0).T)
    reach = np.concatenate([[0], np.cumsum(steps)])
    at = np.linspace(0, reach[-1], int(np.clip(reach[-1] / STEP, 2, 20_000)))
    shade = ink.shade_at(np.column_stack([np.interp(at, reach, values) for values in points.T]))
    paper = median(least(ink.pixels[::8, ::8]))
    inked = shade < (paper + percentile(shade, 20)) / 2
    lengths = np.diff(np.flatnonzero(np.diff(inked, prepend=False, append=False))) * STEP
    if len(lengths) < 3:
        return Rhythm(1.0, 20.0, 20.0)
    dashes, gaps = lengths[::2], lengths[1::2]
    # Medians, since other lines and markers fill some of the gaps.
    dash, gap = float(median(dashes)), float(median(gaps))
    is_regular = len(gaps) * (dash + gap) > 0.35 * reach[-1] and len(gaps) > 2
    share = dash / (dash + gap) if is_regular else float(inked.mean())
    return Rhythm(share, dash + gap, float(percentile(dashes, 70)))
