"""Straight lines that mark rather than measure."""

import numpy as np

from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.series import Annotation
from plotlift.stages.series.pixels.candidate import Find
from plotlift.stages.series.pixels.ground import Ground
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.looks import Look, is_grey
from plotlift.stages.series.pixels.paths import plain_trail
from plotlift.stages.series.pixels.places import Places
from plotlift.stages.series.pixels.ridge import FRAME_REACH, Ridge
from plotlift.stages.series.pixels.traits import colour_cost, dash_name, line_cost, typical

STRAIGHT = 1.2  # pixels from the chord, for four fifths of the length
ASTRAY = 6.0  # pixels from another line
LEVEL = 1.5  # pixels of rise from end to end
UPRIGHT_SHARE = 0.45  # of the plot's height that an upright rule spans
WORD_REACH = 1.2  # text heights from a pointer's tail to its word
POINTER_SPAN = 0.35  # of the widest series
UNDER_REACH = 3.0  # text heights
SAME_LINE = 3.0  # line cost


def upright_rules(ground: Ground, ridge: Ridge, unplaced: list[Look], finds: list[Find]) -> list[Find]:
    """Vertical lines, which tracing from left to right passes over; each with the legend entry that suits it."""
    odds, count = ridge.odds * (ground.depth_inside(ridge.points) > FRAME_REACH), ground.is_open.shape[1]
    share = np.bincount(ridge.columns[odds > 0.4], minlength=count) / ground.box.height
    weight = np.bincount(ridge.columns, odds, count)
    rules = []
    for column in np.flatnonzero(
        (share > UPRIGHT_SHARE) & (weight >= np.roll(weight, 1)) & (weight > np.roll(weight, -1))
    ):
        near = np.arange(column - 1, column + 2) % len(weight)
        x, rows = (
            float(weight[near] @ (near + 0.5) / weight[near].sum()),
            ridge.rows[(ridge.columns == column) & (odds > 0.4)],
        )
        if any(np.ptp(f.trail.y_at(x + np.linspace(-3, 3, 13))) > 0.5 * len(rows) for f in finds):
            continue
        if (
            any(f.marker is not None and np.abs(f.trail.points[:, 0] - x).min() < 2 for f in finds)
            and share[column] < 0.9
            and not unplaced
        ):
            continue  # a long error bar
        points = np.column_stack([np.full(len(rows), x), rows + 0.5])
        traits = typical(ground.ink.line_traits_at(points))
        costs = {look: float(line_cost(traits, look.line)) for look in unplaced if look.line is not None}
        look = min(costs, key=costs.__getitem__) if costs and min(costs.values()) < SAME_LINE else Look(np.zeros(3))
        unplaced = [other for other in unplaced if other is not look]
        rules.append(Find(look, plain_trail(points[[-1, 0]]), line=traits))
    return rules


def is_rule(ground: Ground, find: Find, finds: list[Find]) -> bool:
    """A nameless straight line that is level, upright, a guide among markers, or points from a word."""
    if find.look.entries or find.marker is not None or len(finds) == 1:
        return False
    points = find.trail.dense
    joined = [other for other in finds if other.marker is not None and other.line is not None]
    kin = [f.trail.dense for f in joined if colour_cost(f.colour, find.colour) < SAME_LINE]
    if kin and (is_apart := ~Places(np.vstack(kin)).are_near(points, ASTRAY)).mean() > 0.5:
        points = points[is_apart]  # the tracing may stray on to a line of its own colour
    if not is_straight(points):
        return False
    across, rise = np.ptp(np.percentile(points, (10, 90), axis=0), axis=0)
    clouds = [
        other for other in finds if other.marker is not None and other.line is None and len(other.trail.points) > 3
    ]
    is_guide = bool(joined) and find.line is not None and is_grey(find.colour) and dash_name(find.line) != "solid"
    return bool(min(across, rise) < 2 * LEVEL or clouds or is_guide or _is_pointer(ground, find, finds))


def _is_pointer(ground: Ground, find: Find, finds: list[Find]) -> bool:
    ends = (Box(x, y, x, y).grown(WORD_REACH * ground.unit) for x, y in find.trail.points[[0, -1]].tolist())
    is_short = find.trail.width < POINTER_SPAN * max(other.trail.width for other in finds)
    return bool(is_short and any(ground.is_worded[end.slices].any() for end in ends))


def is_straight(points: Floats) -> bool:
    centred = points - points.mean(axis=0)
    aside = centred @ np.linalg.eigh(centred.T @ centred)[1][:, 0]
    return bool(percentile(np.abs(aside - median(aside)), 80) < STRAIGHT)


def as_annotation(ground: Ground, rule: Find, finds: list[Find]) -> Annotation:
    ends = rule.trail.points[[0, -1]]
    direction = (ends[1] - ends[0]) / max(float(np.hypot(*(ends[1] - ends[0]))), 1e-6)
    vertices = [f.trail.points for f in finds] + [f.trail.dense for f in finds if f.marker is None]
    for end, outward in zip(ends, (-direction, direction), strict=True):
        # A rule that runs into a series goes on beneath it, to the nearest point of it that is in line.
        offsets = np.vstack([np.empty((0, 2)), *vertices]) - end
        ahead, aside = offsets @ outward, np.abs(offsets @ (outward[1], -outward[0]))
        near = np.flatnonzero((ahead > -1) & (ahead < UNDER_REACH * ground.unit) & (aside < LEVEL))
        if len(near):
            end += outward * ahead[near[aside[near].argmin()]]
    (x, y), (x_end, y_end) = ground.ink.to_picture(ends).tolist()
    return Annotation("line", "", (x, y), (x_end, y_end))
