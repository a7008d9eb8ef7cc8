"""The outlines of violins that hold no box. They are neither bands nor curves."""

import numpy as np
from scipy.spatial import KDTree

from plotlift.marks.ticks import tick_step
from plotlift.model.axes import Panel
from plotlift.model.doubt import Doubt
from plotlift.model.outlines import Points, box_of
from plotlift.stages.series.number_groups import group_ways
from plotlift.stages.series.vector.parts import TOUCH, Part, Parts

MIN_VERTICES = 60  # a violin is a long polygon
BARE_VIOLINS = Doubt("the violins hold no line, box or point, and give no values")


def take_violins(parts: Parts, panel: Panel) -> bool:
    """Whether there were any."""
    outlines: dict[Part, Points] = {patch: patch.outline for patch in parts.patches if not patch.is_rectangle}
    outlines |= {stroke: stroke.points for stroke in parts.strokes if stroke.is_closed}
    violins = {
        part
        for sideways in group_ways(panel)
        for part, outline in outlines.items()
        if _is_violin(outline[:, :: -1 if sideways else 1], tick_step(panel.up if sideways else panel.across))
    }
    parts.remove(violins)
    return bool(violins)


def _is_violin(outline: Points, room: float) -> bool:
    """Its two sides mirror each other. A rounded bar has few vertices between its ends."""
    box = box_of(outline)
    if len(outline) < MIN_VERTICES or box.width > 2 * room or np.diff(np.sort(outline[:, 1])).max() > box.height / 4:
        return False
    mirrored = outline * (-1, 1) + (box.left + box.right, 0)
    return bool(KDTree(outline).query(mirrored)[0].max() < TOUCH)
