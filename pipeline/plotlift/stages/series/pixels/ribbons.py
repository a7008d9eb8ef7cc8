"""Markers that run together look like a thick line. Joins such a line to its markers, or drops it from a cloud."""

from dataclasses import replace

import numpy as np

from plotlift.arrays.planes import greatest
from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.groups import SAME_COLOUR
from plotlift.stages.series.pixels.looks import stroke_colour
from plotlift.stages.series.pixels.paths import joined, plain_trail
from plotlift.stages.series.pixels.places import Places
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.traits import colour_cost, marker_size

THICK = 0.33  # marker sizes to either side of a ribbon's middle that are inked
THICK_SHARE = 0.55  # of a ribbon's length
IN_LINE = 0.85  # share of the markers beside a ribbon that lie on it, if they are one curve with it
PACKED = 0.4  # marker sizes between markers that leave no gap
BARE_SHARE = 0.2  # of a ribbon's length; with less that has no markers found on it, the markers tell it all


def with_ribbons(plot: PlotInk, marked: list[Draft], lines: list[Draft]) -> tuple[list[Draft], list[Draft]]:
    kept = []
    for draft in marked:
        ribbons = [line for line in lines if not line.look.entries and _is_ribbon(plot, line, draft)]
        lines = [line for line in lines if line not in ribbons]
        kept.append(_joined(draft, max(ribbons, key=lambda line: line.trail.length)) if ribbons else draft)
    return kept, lines


def _is_ribbon(plot: PlotInk, line: Draft, marked: Draft) -> bool:
    assert marked.marker is not None
    if min(colour_cost(line.colour, colour) for colour in (marked.colour, stroke_colour(marked.look))) > SAME_COLOUR:
        return False
    size, middle = marker_size(marked.marker), line.trail.dense
    if not line.trail.passes(marked.trail.points, 2 * size).any():
        return False
    around = max(THICK * size, 1.5) * np.array([(1, 0), (0.7, 0.7), (0, 1), (-0.7, 0.7)])
    cells = plot.ink.cells(middle[:, None] + np.vstack([around, -around]))
    depth = greatest(np.abs(plot.ink.pixels[cells] / 255 - plot.paper))
    is_inked = depth > 0.4 * np.abs(marked.colour - plot.paper).max()
    return bool((is_inked.mean(axis=1) > 0.8).mean() > THICK_SHARE)


def _joined(marked: Draft, ribbon: Draft) -> Draft:
    assert marked.marker is not None
    size, points, middle = marker_size(marked.marker), marked.trail.points, ribbon.trail.dense
    left, right = ribbon.trail.span
    is_on, is_beside = ribbon.trail.passes(points, size), (points[:, 0] > left) & (points[:, 0] < right)
    is_cloud = is_beside.any() and is_on[is_beside].mean() < IN_LINE
    if is_cloud or (~Places(points).are_near(middle, 0.7 * size)).mean() < BARE_SHARE:
        return marked
    outside = points[~is_on]
    if len(outside) > 8 and median(np.abs(np.diff(outside[:, 1], 2))) > 1.5 * size:
        crowd = middle[:: max(round(PACKED * size), 1)]  # the dense end of a cloud
        whole = joined([marked.trail, plain_trail(crowd[~Places(points).are_near(crowd, size / 2)], hidden=True)])
        return replace(marked, trail=whole.only(np.argsort(whole.points[:, 0], kind="stable")))
    before, after = points[points[:, 0] < left], points[points[:, 0] > right]
    trail = joined([plain_trail(before), ribbon.trail, plain_trail(after, segment=ribbon.trail.segment[-1])])
    return replace(ribbon, look=marked.look, trail=trail)
