"""Decides which groups of markers and which lines are the plot's series, and whose legend entry each is."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from plotlift.series.pixels import channels
from plotlift.series.pixels.covered import along_line
from plotlift.series.pixels.crowds import CLEAR
from plotlift.series.pixels.curves import trace_curves
from plotlift.series.pixels.find import Find
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, widened
from plotlift.series.pixels.links import chord_support, lift_to_line
from plotlift.series.pixels.looks import Look, is_grey, stroke_colour
from plotlift.series.pixels.markers import LIKELY, LINED, Group, group_markers
from plotlift.series.pixels.paths import plain_trail, trail_of
from plotlift.series.pixels.ribbons import with_ribbons
from plotlift.series.pixels.ridge import FRAME_REACH, Ridge
from plotlift.series.pixels.spots import Spots
from plotlift.series.pixels.stencils import crowding
from plotlift.series.pixels.traits import (
    colour_cost,
    dash_name,
    line_width,
    marker_colour_cost,
    marker_name,
    marker_size,
    pen_cost,
)

CONVINCING = 0.42  # mean strength of markers that no legend promised
SAME_COLOUR = 2.0  # colour cost
ON_FRAME = 0.75  # share of a line's length
LUMP = 0.58  # strength
DESCRIBED = 0.75  # share of a line's length
MERGED = 0.015  # of the plot's sides: markers closer than this are read as their line


def find_series(ground: Ground, ridge: Ridge, looks: list[Look], candidates: Spots) -> list[Find]:
    groups = group_markers(ground, candidates, [look for look in looks if look.marker is not None])
    groups = _adopt_names(ground, _rejoined([g for g in groups if g.look.entries or _is_convincing(ground, g)]), looks)
    groups = [group for group in groups if not _is_merged(ground, group)]
    marked = [_marked(ground, ridge, group, groups, candidates) for group in groups]
    placed = {id(group.look) for group in groups}
    promised = [look for look in looks if id(look) not in placed and (look.line is not None or look.marker is None)]
    spare = [look for look in looks if id(look) not in placed and look not in promised and len(look.entries) == 1]
    known = [
        (Look(find.colour, line=find.line), find.trail.points)
        for find in marked
        if find.line is not None and (find.look.entries or not promised) and not _is_dense(find)
    ]
    lines = [
        Find(c.look, trail_of(ground, c), line=c.traits) for c in trace_curves(ground, ridge, promised, known, spare)
    ]
    marked, lines = with_ribbons(ground, marked, [line for line in lines if not _is_unlikely(ground, line)])
    lines += [find for find in marked if find.marker is None]
    marked = [find for find in marked if find.marker is not None]
    marked = [find for find in marked if not any(_is_lumps(ground, find, line) for line in lines)]
    lines = [line for line in lines if line.look.entries or not any(_belongs_to(line, m) for m in marked)]
    finds = _completed_by_lines(marked, lines)
    return [_at_stations(find, marked) for find in finds]


def _is_unlikely(ground: Ground, line: Find) -> bool:
    """A nameless line that follows the frame, or a short one for an entry that shows only a marker."""
    if not line.look.entries:
        return bool((ground.depth_inside(line.trail.dense()) < FRAME_REACH).mean() > ON_FRAME)
    return line.look.line is None and line.look.marker is not None and line.trail.length < 0.3 * ground.box.width


def _is_lumps(ground: Ground, marked: Find, line: Find) -> bool:
    """A few weak markers, which no legend shows, on a line that they do not describe."""
    if marked.look.stencil or line.look.entries or np.ptp(line.trail.span) < np.ptp(marked.trail.span):
        return False
    strength = widened(ground.ink.maps["marker"])[ground.ink.cells(marked.trail.points)]
    return bool(np.median(strength) < LUMP and _passes(line, marked) and not _describes(marked, line))


def _describes(marked: Find, line: Find) -> bool:
    """Whether the line only leads from marker to marker, straight or gently curved."""
    assert marked.marker is not None
    steps = np.hypot(*np.diff(marked.trail.points, axis=0).T)
    reach = max(3, 0.5 * marker_size(marked.marker), 0.04 * min(float(np.median(steps)), 150))
    return bool((KDTree(marked.trail.dense()).query(line.trail.dense())[0] < reach).mean() > DESCRIBED)


def _at_stations(find: Find, marked: list[Find]) -> Find:
    """A line whose legend shows markers that were not seen has them where the other series have theirs."""
    if find.marker is not None or find.look.marker is None or not marked:
        return find
    x = max((other.trail.points[:, 0] for other in marked), key=len)
    (left, right), size = find.trail.span, marker_size(find.look.marker)
    if len(x) < 2 or (step := np.median(np.diff(x))) < 1.5 * size:
        return find
    x = x[(x > left - 0.6 * step) & (x < right + 0.6 * step)]
    points = np.column_stack([x, find.trail.y_at(x)])
    if len(x) < 2 or np.median(np.abs(find.trail.points[:, 1] - np.interp(find.trail.points[:, 0], *points.T))) > 1:
        return find
    return replace(find, trail=plain_trail(points, hidden=True), marker=find.look.marker)


def _completed_by_lines(marked: list[Find], lines: list[Find]) -> list[Find]:
    """Where a named series shows only a few markers, a far longer line of its colour is the series."""
    kept = []
    for find in marked:
        rivals = [
            line
            for line in lines
            if not line.look.entries
            and colour_cost(line.colour, stroke_colour(find.look)) < SAME_COLOUR
            and _outgrows(line, find)
        ]
        if rivals:
            longest = max(rivals, key=lambda line: line.trail.length)
            lines = [line for line in lines if line is not longest]
            find = replace(longest, look=find.look)
        kept.append(find)
    return kept + lines


def _outgrows(line: Find, marked: Find) -> bool:
    assert marked.marker is not None
    if (
        marked.look.entries
        and marked.look.line is not None
        and np.ptp(line.trail.span) > 1.4 * np.ptp(marked.trail.span)
    ):
        return True
    # Markers that run together further on make a line there.
    is_longer = np.hypot(*np.ptp(line.trail.points, axis=0)) > 1.2 * np.hypot(*np.ptp(marked.trail.points, axis=0))
    return bool(_is_dense(marked) and is_longer and _passes(line, marked))


def _is_dense(marked: Find) -> bool:
    assert marked.marker is not None
    steps = np.hypot(*np.diff(marked.trail.points, axis=0).T)
    return bool(len(steps) > 8 and np.percentile(steps, 30) < 1.1 * marker_size(marked.marker))


def _marked(ground: Ground, ridge: Ridge, group: Group, groups: list[Group], candidates: Spots) -> Find:
    trail = along_line(ground, ridge, group, groups, candidates)
    line = group.line if group.joined >= LINED else None
    if line is None and len(trail.points) > len(group.spots):
        line = group.look.line  # its markers are joined by way of the covered ones
    if line is not None and "triangle" in marker_name(group.traits):
        trail = replace(trail, points=trail.points + lift_to_line(ground, trail.points, marker_size(group.traits)))
    return Find(group.look, trail, group.traits, line, group.unsure)


def _rejoined(groups: list[Group]) -> list[Group]:
    """Small markers on a sloping line change their seeming shape with the slope."""
    kept: list[Group] = []
    for group in sorted(groups, key=lambda group: group.spots.points[0, 0]):
        host = next((other for other in kept if _goes_on(other, group)), None)
        if host:
            kept[kept.index(host)] = replace(host, spots=host.spots.followed_by(group.spots))
        else:
            kept.append(group)
    return kept


def _goes_on(first: Group, second: Group) -> bool:
    if any(group.look.entries or group.joined < 0.8 for group in (first, second)):
        return False
    step, gap = np.diff(first.spots.points[:, 0]).mean(), second.spots.points[0] - first.spots.points[-1]
    return bool(gap[0] > 0 and np.hypot(*gap) < 6 * step and marker_colour_cost(first.traits, second.traits) < 0.6)


def _is_convincing(ground: Ground, group: Group) -> bool:
    if len(group.spots) < 3 and ground.depth_inside(group.spots.points).max() < FRAME_REACH:
        return False  # the arrowheads of the axes
    seen = group.spots.strength[group.spots.strength > LIKELY]
    is_clear = crowding(ground, group.spots.points, np.full(len(group.spots), marker_size(group.traits))) < CLEAR
    is_alone = (
        group.joined == 0
        and is_clear.mean() > 0.8
        and ground.strokes[ground.ink.cells(group.spots.points)].mean() < 0.5
    )
    return bool(
        len(seen) and seen.mean() > (LIKELY if is_alone else CONVINCING - 0.08 * (len(seen) > 12)) + 0.13 / len(seen)
    )


def _is_merged(ground: Ground, group: Group) -> bool:
    if group.joined < LINED or len(group.spots) < 20:
        return False
    return bool(
        np.median(np.hypot(*np.diff(group.spots.points / (ground.box.width, ground.box.height), axis=0).T)) < MERGED
    )


def _adopt_names(ground: Ground, groups: list[Group], looks: list[Look]) -> list[Group]:
    """A legend may show a series by its line or its colour alone, though it has markers in the plot."""
    free = [
        look
        for look in looks
        if all(group.look is not look for group in groups) and (look.marker is None or len(look.entries) == 1)
    ]
    nameless = [index for index, group in enumerate(groups) if not group.look.entries]

    def cost(group: Group, look: Look) -> float:
        colour = float(colour_cost(group.traits[channels.MARKER_FACE], stroke_colour(look)))
        if look.marker is not None:
            return max(colour - 1.5 * (len(free) == len(nameless)), 0.5)
        if look.line is None or _is_row_of(group, look.line):
            return colour
        if group.line is None or group.joined < 0.6 or _is_overrun(ground, group):
            return 1e3
        return min(colour, float(colour_cost(group.line[channels.LINE_COLOUR], stroke_colour(look)))) + 0.3 * float(
            pen_cost(group.line, look.line)
        )

    costs = np.array([[cost(groups[index], look) for look in free] for index in nameless]).reshape(
        len(nameless), len(free)
    )
    groups = list(groups)
    for row, column in zip(*linear_sum_assignment(np.minimum(costs, SAME_COLOUR)), strict=True):
        if costs[row, column] < SAME_COLOUR:
            groups[nameless[row]] = replace(groups[nameless[row]], look=free[column])
    return groups


def _is_row_of(group: Group, line: Floats) -> bool:
    """Whether a dotted sample is rather a few of a cloud's markers."""
    is_cloud = group.joined < LINED and len(group.spots) > 20
    return is_cloud and dash_name(line) == "dotted" and marker_size(group.traits) < 2.2 * line_width(line)


def _is_overrun(ground: Ground, group: Group) -> bool:
    """A line that goes on past the markers at both ends is a fit, and a series apart from them."""
    points, size = group.spots.points, marker_size(group.traits)
    outward = points[[0, -1]] - points[[1, -2]]
    outward *= size / np.maximum(np.hypot(*outward.T), 1e-6)[:, None]
    return bool((chord_support(ground, points[[0, -1]] + outward, points[[0, -1]] + 2.5 * outward) > 0.6).all())


def _belongs_to(line: Find, marked: Find) -> bool:
    """Whether a line without a name is only the one that joins these markers."""
    if _outgrows(line, marked) or np.ptp(line.trail.span) > 3 * np.ptp(marked.trail.span) or not _passes(line, marked):
        return False
    return marked.look.line is not None or _describes(marked, line)


def _passes(line: Find, marked: Find) -> bool:
    assert marked.marker is not None
    left, right = line.trail.span
    size = marker_size(marked.marker)
    beside = marked.trail.points[(marked.trail.points[:, 0] > left - size) & (marked.trail.points[:, 0] < right + size)]
    if len(beside) < 2:
        return False
    colours = [stroke_colour(marked.look), marked.colour]
    if (
        not is_grey(line.colour)
        and min(colour_cost(line.colour, colour) for colour in colours) > SAME_COLOUR
        and len(beside) < 4
    ):
        return False
    return bool((KDTree(line.trail.points).query(beside)[0] < max(0.6 * size, 3)).mean() > 0.6)
