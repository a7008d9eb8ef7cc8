"""Decides which groups of markers are series, and gives those without a name the legend entry that suits them."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.crowds import CLEAR
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.links import chord_support
from plotlift.stages.series.pixels.looks import Look, stroke_colour
from plotlift.stages.series.pixels.markers import LIKELY, LINED, Group, group_markers
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.ridge import FRAME_REACH
from plotlift.stages.series.pixels.spots import Spots
from plotlift.stages.series.pixels.stencils import crowding
from plotlift.stages.series.pixels.traits import (
    colour_cost,
    dash_name,
    line_width,
    marker_colour_cost,
    marker_size,
    pen_cost,
)

CONVINCING = 0.42  # mean strength of markers that no legend promised
SAME_COLOUR = 2.0  # colour cost
MERGED = 0.015  # of the plot's sides: markers closer than this are read as their line


def find_groups(plot: PlotInk, looks: list[Look], candidates: Spots) -> list[Group]:
    groups = group_markers(plot, candidates, [look for look in looks if look.marker is not None])
    groups = _adopt_names(plot, _rejoined([g for g in groups if g.look.entries or _is_convincing(plot, g)]), looks)
    return [group for group in groups if not _is_merged(plot, group)]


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


def _is_convincing(plot: PlotInk, group: Group) -> bool:
    spots, size = group.spots, marker_size(group.traits)
    seen = spots.strength[spots.strength > LIKELY]
    if not len(seen) or (len(spots) < 3 and plot.depth_inside(spots.points).max() < FRAME_REACH):
        return False  # the arrowheads of the axes
    is_clear = crowding(plot, spots.points, np.full(len(spots), size)) < CLEAR
    is_alone = len(seen) > 2 and is_clear.mean() > 0.8 and plot.strokes[plot.ink.cells(spots.points)].mean() < 0.5
    is_bold = len(seen) > 12 and size > 0.8 * plot.unit  # no bump on a line is so large
    return bool(seen.mean() > (LIKELY if is_alone else LIKELY + 0.1 if is_bold else CONVINCING) + 0.13 / len(seen))


def _is_merged(plot: PlotInk, group: Group) -> bool:
    if group.joined < LINED or len(group.spots) < 20:
        return False
    return bool(median(np.hypot(*np.diff(group.spots.points / (plot.box.width, plot.box.height), axis=0).T)) < MERGED)


def _adopt_names(plot: PlotInk, groups: list[Group], looks: list[Look]) -> list[Group]:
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
        if group.line is None or group.joined < 0.6 or _is_overrun(plot, group):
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


def _is_overrun(plot: PlotInk, group: Group) -> bool:
    """A line that goes on past the markers at both ends is a fit, and a series apart from them."""
    points, size = group.spots.points, marker_size(group.traits)
    outward = points[[0, -1]] - points[[1, -2]]
    outward *= size / np.maximum(np.hypot(*outward.T), 1e-6)[:, None]
    return bool((chord_support(plot, points[[0, -1]] + outward, points[[0, -1]] + 2.5 * outward) > 0.6).all())
