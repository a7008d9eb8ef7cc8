"""Series that a hint names or points at."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import SeriesHint
from plotlift.model.legend import Entry
from plotlift.stages.series.pixels.curves import trace_through
from plotlift.stages.series.pixels.ground import Ground
from plotlift.stages.series.pixels.ink import Floats, Indices
from plotlift.stages.series.pixels.looks import Look, line_look, marker_look
from plotlift.stages.series.pixels.markers import LIKELY, SAME_STYLE
from plotlift.stages.series.pixels.paths import plain_trail, trail_of
from plotlift.stages.series.pixels.places import Places
from plotlift.stages.series.pixels.selection import SAME_COLOUR, Find
from plotlift.stages.series.pixels.spots import Spots
from plotlift.stages.series.pixels.traits import colour_cost, marker_cost, typical

REACH = 0.6  # text heights by which a hinted point may miss its series


def with_hints(
    ground: Ground, finds: list[Find], candidates: Spots, hints: tuple[SeriesHint, ...]
) -> tuple[list[Find], list[Doubt]]:
    doubts = []
    for hint in hints:
        through = ground.ink.from_picture(np.reshape(hint.through, (-1, 2)))
        colour = None if hint.colour is None else ground.ink.colour_from_picture(hint.colour)
        suited = [find for find in finds if hint.kind in (None, "line" if find.marker is None else "points")]
        known = _known(ground, suited, through, colour)
        find = known or _new(ground, finds, candidates, hint, through, colour)
        if find is None:
            if hint.through:  # a hint by colour alone may be meant for another panel
                doubts.append(Doubt("no series passes the points that a hint gives", Box.around(hint.through)))
            continue
        replaced = [known] if known else [other for other in finds if _gives_way(ground, other, find)]
        look = next((other.look for other in replaced if other.look.entries), find.look)
        if hint.name is not None or not look.entries:
            box = look.entries[0].text_box if look.entries else Box(0, 0, 0, 0)
            look = replace(look, given_name=hint.name, entries=look.entries or (Entry("", box, None),))
        place = min((finds.index(other) for other in replaced), default=len(finds))
        finds = [other for other in finds if other not in replaced]
        finds.insert(place, replace(find, look=look))
    return finds, doubts


def _misses(find: Find, points: Floats) -> Floats:
    return np.asarray(KDTree(find.trail.points if find.line is None else find.trail.dense).query(points)[0])


def _known(ground: Ground, finds: list[Find], through: Floats, colour: Floats | None) -> Find | None:
    def cost(find: Find) -> float:
        missed = _misses(find, through).max(initial=0) / (REACH * ground.unit)
        return float(max(missed, 0 if colour is None else colour_cost(find.colour, colour) / SAME_COLOUR))

    return min((find for find in finds if cost(find) < 1), key=cost, default=None)


def _gives_way(ground: Ground, old: Find, new: Find) -> bool:
    """Markers are worth more than the line through them."""
    return (old.marker is None or new.marker is not None) and is_part_of(ground, old, new)


def is_part_of(ground: Ground, old: Find, new: Find) -> bool:
    if colour_cost(old.colour, new.colour) >= SAME_COLOUR:
        return False
    is_near = Places(new.trail.points).are_near if new.line is None else new.trail.passes
    return bool(is_near(old.trail.points, REACH * ground.unit).mean() > 0.7)


def _new(
    ground: Ground, finds: list[Find], candidates: Spots, hint: SeriesHint, through: Floats, colour: Floats | None
) -> Find | None:
    picked = _nearest(candidates.points, through, REACH * ground.unit)
    on_markers = len(picked) == len(through) > 0 and candidates.strength[picked].mean() > LIKELY
    if hint.kind == "points" or (hint.kind is None and on_markers):
        return _markers_like(finds, candidates, picked) if len(picked) else None
    points, traits = ground.line_ink
    near = _nearest(points, through, REACH * ground.unit)
    if len(near):
        look = line_look(typical(traits[near]))
    elif colour is not None and not len(through):
        look = Look(colour)
    else:
        return None
    curve = trace_through(ground, look, points[near], [find.trail.points for find in finds if find.line is not None])
    return None if curve is None else Find(look, trail_of(ground, curve), line=curve.traits)


def _nearest(points: Floats, wanted: Floats, reach: float) -> Indices:
    distances, indices = KDTree(points).query(wanted, distance_upper_bound=reach)
    return np.asarray(indices[np.isfinite(distances)], np.intp)


def _markers_like(finds: list[Find], candidates: Spots, picked: Indices) -> Find:
    """The picked markers, and all like them that no named series has."""
    traits = typical(candidates.traits[picked])
    alike = (marker_cost(candidates.traits, traits) < SAME_STYLE) & (candidates.strength > LIKELY)
    for find in finds:
        if find.marker is not None and find.look.entries:
            alike[_nearest(candidates.points, find.trail.points[~find.trail.hidden], 1)] = False
    alike[picked] = True
    return Find(marker_look(traits), plain_trail(candidates.points[alike]), marker=traits)
