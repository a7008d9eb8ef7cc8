"""Sets the groups of markers beside the traced lines, and decides which of them are the plot's series."""

from dataclasses import replace

import numpy as np

from plotlift.arrays.ranks import median, percentile
from plotlift.stages.series.pixels.covered import along_line
from plotlift.stages.series.pixels.curves import trace_curves
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.groups import SAME_COLOUR, find_groups
from plotlift.stages.series.pixels.ink import widened
from plotlift.stages.series.pixels.links import lift_to_line
from plotlift.stages.series.pixels.looks import Look, is_grey, stroke_colour
from plotlift.stages.series.pixels.markers import LINED, Group
from plotlift.stages.series.pixels.paths import Trail, trail_of
from plotlift.stages.series.pixels.places import Places
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.ribbons import with_ribbons
from plotlift.stages.series.pixels.ridge import FRAME_REACH, Ridge
from plotlift.stages.series.pixels.spots import Spots, spots_at
from plotlift.stages.series.pixels.traits import colour_cost, marker_name, marker_size, typical

ON_FRAME = 0.75  # share of a line's length
GLIMMER = 0.12  # probability of a marker
LUMP = 0.58  # strength
DESCRIBED = 0.75  # share of a line's length


def find_series(plot: PlotInk, ridge: Ridge, looks: list[Look], candidates: Spots) -> list[Draft]:
    groups = find_groups(plot, looks, candidates)
    marked = [_marked(plot, ridge, group, groups, candidates) for group in groups]
    placed = {id(group.look) for group in groups}
    promised = [look for look in looks if id(look) not in placed and (look.line is not None or look.marker is None)]
    spare = [look for look in looks if id(look) not in placed and look not in promised and len(look.entries) == 1]
    known = [
        (Look(draft.colour, line=draft.line), draft.trail.points)
        for draft in marked
        if draft.line is not None and (draft.look.entries or not promised) and not _is_dense(draft)
    ]
    lines = [Draft(c.look, trail_of(plot, c), line=c.traits) for c in trace_curves(plot, ridge, promised, known, spare)]
    marked, lines = with_ribbons(plot, marked, [line for line in lines if not _is_unlikely(plot, line)])
    lines += [draft for draft in marked if draft.marker is None]
    marked = [draft for draft in marked if draft.marker is not None]
    marked = [draft for draft in marked if not any(_is_part_of_line(plot, draft, line) for line in lines)]
    lines = [line for line in lines if line.look.entries or not any(_belongs_to(line, m) for m in marked)]
    drafts = _completed_by_lines(marked, lines)
    return [_at_stations(plot, draft, marked) for draft in drafts]


def _is_unlikely(plot: PlotInk, line: Draft) -> bool:
    """A nameless line that follows the frame, or a short one for an entry that shows only a marker."""
    if not line.look.entries:
        return bool((plot.depth_inside(line.trail.dense) < FRAME_REACH).mean() > ON_FRAME)
    return line.look.line is None and line.look.marker is not None and line.trail.length < 0.3 * plot.box.width


def _is_part_of_line(plot: PlotInk, marked: Draft, line: Draft) -> bool:
    """A few weak markers, which no legend shows, on a line that they do not describe."""
    if marked.look.stencil or line.look.entries or line.trail.width < marked.trail.width:
        return False
    strength = plot.near_marker[plot.ink.cells(marked.trail.points)]
    return bool(median(strength) < LUMP and _passes(line, marked) and not _describes(marked, line))


def _describes(marked: Draft, line: Draft) -> bool:
    """Whether the line only leads from marker to marker, straight or gently curved."""
    assert marked.marker is not None
    steps = np.hypot(*np.diff(marked.trail.points, axis=0).T)
    reach = max(3, 0.5 * marker_size(marked.marker), 0.04 * min(float(median(steps)), 150))
    return bool(marked.trail.passes(line.trail.dense, reach).mean() > DESCRIBED)


def _at_stations(plot: PlotInk, draft: Draft, marked: list[Draft]) -> Draft:
    """A line has markers where the other series have theirs, if its legend shows some or the picture hints at them."""
    if draft.marker is not None or not marked:
        return draft
    model = max(marked, key=lambda other: len(other.trail.points))
    assert model.marker is not None
    x, (left, right) = model.trail.points[:, 0], draft.trail.span
    if len(x) < 2 or (step := median(np.diff(x))) < 1.5 * marker_size(model.marker):
        return draft
    x = x[(x > left - 0.6 * step) & (x < right + 0.6 * step)]
    points = np.column_stack([x, draft.trail.y_at(x)])
    if len(x) < 2 or median(np.abs(draft.trail.points[:, 1] - np.interp(draft.trail.points[:, 0], *points.T))) > 1:
        return draft
    shows = widened(plot.near_marker)[plot.ink.cells(points)] > GLIMMER
    is_own = ~Places(np.vstack([other.trail.points for other in marked])).are_near(
        points, 0.5 * marker_size(model.marker)
    )
    if draft.look.marker is None and (shows & is_own).sum() < max(0.6 * len(x), 3):
        return draft
    marker = (
        typical(spots_at(plot.ink, points, np.ones(len(x))).traits) if draft.look.marker is None else draft.look.marker
    )
    return replace(draft, trail=Trail(points, ~(shows & is_own), np.ones(len(x), np.intp)), marker=marker)


def _completed_by_lines(marked: list[Draft], lines: list[Draft]) -> list[Draft]:
    """Where a named series shows only a few markers, a far longer line of its colour is the series."""
    kept = []
    for draft in marked:
        rivals = [
            line
            for line in lines
            if not line.look.entries
            and _outgrows(line, draft)
            and colour_cost(line.colour, stroke_colour(draft.look)) < SAME_COLOUR * (1 + _passes(line, draft))
        ]
        if rivals:
            longest = max(rivals, key=lambda line: line.trail.length)
            lines = [line for line in lines if line is not longest]
            draft = replace(longest, look=draft.look)
        kept.append(draft)
    return kept + lines


def _outgrows(line: Draft, marked: Draft) -> bool:
    assert marked.marker is not None
    is_owed = marked.look.entries and marked.look.line is not None
    if is_owed and line.trail.width > 1.4 * marked.trail.width:
        return len(marked.trail.points) < 4 or _passes(line, marked)
    # Markers that run together further on make a line there.
    is_longer = line.trail.extent > 1.2 * marked.trail.extent
    return bool(_is_dense(marked) and is_longer and _passes(line, marked))


def _is_dense(marked: Draft) -> bool:
    assert marked.marker is not None
    steps = np.hypot(*np.diff(marked.trail.points, axis=0).T)
    return bool(len(steps) > 8 and percentile(steps, 30) < 1.1 * marker_size(marked.marker))


def _marked(plot: PlotInk, ridge: Ridge, group: Group, groups: list[Group], candidates: Spots) -> Draft:
    trail = along_line(plot, ridge, group, groups, candidates)
    line = group.line if group.joined >= LINED else None
    if line is None and len(trail.points) > len(group.spots):
        line = group.look.line  # its markers are joined by way of the covered ones
    if line is not None and "triangle" in marker_name(group.traits):
        trail = replace(trail, points=trail.points + lift_to_line(plot, trail.points, marker_size(group.traits)))
    return Draft(group.look, trail, group.traits, line, group.unsure)


def _belongs_to(line: Draft, marked: Draft) -> bool:
    """Whether a line without a name is only the one that joins these markers."""
    if _outgrows(line, marked) or line.trail.width > 3 * marked.trail.width or not _passes(line, marked):
        return False
    return marked.look.line is not None or marked.line is not None or _describes(marked, line)


def _passes(line: Draft, marked: Draft) -> bool:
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
    return bool(Places(line.trail.points).are_near(beside, max(0.6 * size, 3)).mean() > 0.6)
