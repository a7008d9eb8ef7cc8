"""Stated boxes: each becomes the rectangle in the picture whose ends and median lie nearest to the stated ones."""

from dataclasses import replace

import numpy as np

from plotlift.model.scene import Scene
from plotlift.model.series import Series, Style
from plotlift.stages.proposal.ink import Measured
from plotlift.stages.proposal.panels import Claim
from plotlift.stages.proposal.scales import Floats
from plotlift.stages.series.bars.canvas import Area
from plotlift.stages.series.boxes import mark_of
from plotlift.stages.series.boxes.glyphs import Glyph, glyphs_in


def snap_boxes(scene: Scene, claims: dict[int, Claim], reach: float) -> dict[int, Measured]:
    ways = {claim.sideways for claim in claims.values()}
    glyphs = {way: glyphs_in(Area.of(scene).turned() if way else Area.of(scene), True) for way in ways}
    return {index: _series(claim, glyphs[claim.sideways], reach) for index, claim in claims.items()}


def _series(claim: Claim, glyphs: list[Glyph], reach: float) -> Measured:
    rows = np.c_[claim.points[:, :: -1 if claim.sideways else 1], np.sort(claim.quartiles), np.sort(claim.ends)]
    found = [(*near, row) for row in rows if (near := _nearest(glyphs, row, reach))]
    kept = [_with_stated_whiskers(glyph, row[4:], reach) for glyph, _, row in found]
    style = Style(claim.colour, size=float(np.median([glyph.box.width for glyph in kept] or [0])))
    spread = any(glyph.whiskers for glyph in kept)
    series = Series("boxes", tuple(map(mark_of, kept)), style, "", "bars" if spread else "", claim.sideways)
    share = len(kept) / len(rows)
    return Measured(series, share, 1 - share, max((miss for _, miss, _ in found), default=0) / reach)


def _nearest(glyphs: list[Glyph], stated: Floats, reach: float) -> tuple[Glyph, float] | None:
    """With its greatest miss. `stated` is the box's place along the groups, its median, and its two ends."""
    near = [
        (glyph, float(misses.max()), misses.sum())
        for glyph in glyphs
        if abs(glyph.area.side + glyph.box.middle - stated[0]) < max(glyph.box.width / 2, reach)
        if (misses := np.abs(glyph.area.first + np.array(glyph.levels) - stated[[2, 1, 3]])).max() < reach
    ]
    return min(near, key=lambda each: each[2] - each[0].whiskers)[:2] if near else None


def _with_stated_whiskers(glyph: Glyph, ends: Floats, reach: float) -> Glyph:
    """A whisker holds where both readers end it in one place."""
    low, high = (
        own if own is not None and abs(glyph.area.first + own - end) < reach else None
        for own, end in zip((glyph.low, glyph.high), ends, strict=True)
    )
    return replace(glyph, low=low, high=high)
