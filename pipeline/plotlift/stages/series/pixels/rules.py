"""Straight lines that mark rather than measure."""

import numpy as np

from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.series import Annotation
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.looks import Look, is_grey
from plotlift.stages.series.pixels.paths import plain_trail
from plotlift.stages.series.pixels.places import Places
from plotlift.stages.series.pixels.plot_ink import PlotInk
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


def upright_rules(plot: PlotInk, ridge: Ridge, unplaced: list[Look], drafts: list[Draft]) -> list[Draft]:
    """Vertical lines, which tracing from left to right passes over; each with the legend entry that suits it."""
    odds, count = ridge.odds * (plot.depth_inside(ridge.points) > FRAME_REACH), plot.is_open.shape[1]
    share = np.bincount(ridge.columns[odds > 0.4], minlength=count) / plot.box.height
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
        if any(np.ptp(f.trail.y_at(x + np.linspace(-3, 3, 13))) > 0.5 * len(rows) for f in drafts):
            continue
        if (
            any(f.marker is not None and np.abs(f.trail.points[:, 0] - x).min() < 2 for f in drafts)
            and share[column] < 0.9
            and not unplaced
        ):
            continue  # a long error bar
        points = np.column_stack([np.full(len(rows), x), rows + 0.5])
        traits = typical(plot.ink.line_traits_at(points))
        costs = {look: float(line_cost(traits, look.line)) for look in unplaced if look.line is not None}
        look = min(costs, key=costs.__getitem__) if costs and min(costs.values()) < SAME_LINE else Look(np.zeros(3))
        unplaced = [other for other in unplaced if other is not look]
        rules.append(Draft(look, plain_trail(points[[-1, 0]]), line=traits))
    return rules


def is_rule(plot: PlotInk, draft: Draft, drafts: list[Draft]) -> bool:
    """A nameless straight line that is level, upright, a guide among markers, or points from a word."""
    if draft.look.entries or draft.marker is not None or len(drafts) == 1:
        return False
    points = draft.trail.dense
    joined = [other for other in drafts if other.marker is not None and other.line is not None]
    kin = [f.trail.dense for f in joined if colour_cost(f.colour, draft.colour) < SAME_LINE]
    if kin and (is_apart := ~Places(np.vstack(kin)).are_near(points, ASTRAY)).mean() > 0.5:
        points = points[is_apart]  # the tracing may stray on to a line of its own colour
    if not is_straight(points):
        return False
    across, rise = np.ptp(np.percentile(points, (10, 90), axis=0), axis=0)
    clouds = [
        other for other in drafts if other.marker is not None and other.line is None and len(other.trail.points) > 3
    ]
    is_guide = bool(joined) and draft.line is not None and is_grey(draft.colour) and dash_name(draft.line) != "solid"
    return bool(min(across, rise) < 2 * LEVEL or clouds or is_guide or _is_pointer(plot, draft, drafts))


def _is_pointer(plot: PlotInk, draft: Draft, drafts: list[Draft]) -> bool:
    ends = (Box(x, y, x, y).grown(WORD_REACH * plot.unit) for x, y in draft.trail.points[[0, -1]].tolist())
    is_short = draft.trail.width < POINTER_SPAN * max(other.trail.width for other in drafts)
    return bool(is_short and any(plot.is_worded[end.slices].any() for end in ends))


def is_straight(points: Floats) -> bool:
    centred = points - points.mean(axis=0)
    aside = centred @ np.linalg.eigh(centred.T @ centred)[1][:, 0]
    return bool(percentile(np.abs(aside - median(aside)), 80) < STRAIGHT)


def as_annotation(plot: PlotInk, rule: Draft, drafts: list[Draft]) -> Annotation:
    ends = rule.trail.points[[0, -1]]
    direction = (ends[1] - ends[0]) / max(float(np.hypot(*(ends[1] - ends[0]))), 1e-6)
    vertices = [f.trail.points for f in drafts] + [f.trail.dense for f in drafts if f.marker is None]
    for end, outward in zip(ends, (-direction, direction), strict=True):
        # A rule that runs into a series goes on beneath it, to the nearest point of it that is in line.
        offsets = np.vstack([np.empty((0, 2)), *vertices]) - end
        ahead, aside = offsets @ outward, np.abs(offsets @ (outward[1], -outward[0]))
        near = np.flatnonzero((ahead > -1) & (ahead < UNDER_REACH * plot.unit) & (aside < LEVEL))
        if len(near):
            end += outward * ahead[near[aside[near].argmin()]]
    (x, y), (x_end, y_end) = plot.ink.to_picture(ends).tolist()
    return Annotation("line", "", (x, y), (x_end, y_end))
