"""Stated boxes: each of their levels becomes the likeliest one that the box network marks near it."""

import numpy as np

from plotlift.model.scene import Scene
from plotlift.model.series import Series, Style
from plotlift.stages.proposal.ink import Measured
from plotlift.stages.proposal.panels import Claim
from plotlift.stages.series.boxes.glyphs import BoxMaps

POSSIBLE = 0.05  # the network's chance for a level, from which a second reader's word settles it


def snap_boxes(scene: Scene, claims: dict[int, Claim], reach: float) -> dict[int, Measured]:
    maps = {way: BoxMaps(scene, way) for way in {claim.sideways for claim in claims.values()}}
    return {index: _series(claim, maps[claim.sideways], reach) for index, claim in claims.items()}


def _series(claim: Claim, maps: BoxMaps, reach: float) -> Measured:
    middles, medians = claim.points[:, :: -1 if claim.sideways else 1].T
    (first, last), (low, high) = np.sort(claim.quartiles).T, np.sort(claim.ends).T
    stated = np.c_[low, first, medians, last, high]
    found = [(maps.box_near(middle, own, reach), own) for middle, own in zip(middles, stated, strict=True)]
    found = [(glyph, own) for glyph, own in found if glyph.chance > POSSIBLE]
    marks = tuple(glyph.mark for glyph, _ in found)
    misses = (
        np.abs(own[1:4] - (m.q1, glyph.level.row, m.q3)).max() for (glyph, own), m in zip(found, marks, strict=True)
    )
    style = Style(claim.colour, size=float(np.median([glyph.width for glyph, _ in found] or [0])))
    series = Series("boxes", marks, style, "", "bars", claim.sideways)
    series = series if any(any(glyph.ends) for glyph, _ in found) else series.bare()
    share = len(found) / len(stated)
    return Measured(series, share, 1 - share, float(max(misses, default=0)) / reach)
