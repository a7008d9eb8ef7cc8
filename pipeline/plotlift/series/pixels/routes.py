"""The best way from left to right through strands: most ink of the right style, fewest jumps and bends.

Gains and costs are in columns of well-matched line.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.strands import Runs, Strands
from plotlift.series.pixels.traits import line_cost

NEIGHBOURS = 48  # earlier strands from which a strand may be reached
OVERLAP = 1  # columns that the pieces of a steep broken line may share
PROBES = 12  # places along a jump where the picture is asked for ink
BARE_COST = 0.35  # for each pixel of a jump over paper
COVERED_COST = 0.04  # for each pixel of a jump along other ink
DETOUR_COST, DETOUR_PIXEL_COST = 12.0, 0.12  # of a jump between two places where the line dives under other ink
BEND_COST = 7.0  # for each radian
RESTYLE_COST = 3.0  # for each unit of unlikeness between the two strands
TRUSTED_LENGTH = 8  # columns from which a strand's direction and style count in full


@dataclass(frozen=True, eq=False)
class Web:
    """Strands, and for each the cost of coming from the earlier strands in `sources`."""

    strands: Strands
    sources: Indices
    costs: Floats


@dataclass(frozen=True, eq=False)
class Route:
    gain: float
    runs: Runs


def spin_web(strands: Strands, cover: NDArray[np.float32]) -> Web:
    """`cover` tells for each pixel how surely a line could pass there unseen."""
    runs = strands.runs
    first, last = runs.only(strands.first), runs.only(strands.last)
    target, source = np.arange(len(strands))[:, None], _sources(first, last)
    across = (first.column[target] - last.column[source]).astype(float)
    down = np.maximum(first.top[target] - last.bottom[source], 0) - np.maximum(
        last.top[source] - first.bottom[target], 0
    )
    gap = np.maximum(np.hypot(np.maximum(across, 1), down) - 1.5, 0)

    leave = np.clip(first.centre[target], last.top[source], last.bottom[source] + 1)
    arrive = np.clip(leave, first.top[target], first.bottom[target] + 1)
    along = (np.arange(PROBES) + 0.5) / PROBES
    rows = leave[..., None] + (arrive - leave)[..., None] * along
    columns = last.column[source][..., None] + 0.5 + across[..., None] * along
    covered = cover[np.minimum(rows.astype(np.intp), len(cover) - 1), columns.astype(np.intp)].mean(-1)
    jump = gap * (COVERED_COST + BARE_COST * (1 - covered))

    trust = np.minimum(np.diff(strands.bounds) / TRUSTED_LENGTH, 1)
    starts, ends = strands.headings()
    direction = np.arctan2(first.centre[target] - last.centre[source], np.maximum(across, 0.5))
    turn = np.abs(starts[target] - ends[source]) * np.minimum(trust[target], trust[source])
    swerve = np.abs(direction - ends[source]) * trust[source] + np.abs(starts[target] - direction) * trust[target]
    is_jump, at_fork = np.minimum(gap / 3, 1), strands.shared[target] | strands.shared[source]
    jump += BEND_COST * (is_jump * swerve + (1 - is_jump) * turn * np.where(at_fork, 1, 0.15))

    dives = is_covered(cover, last, ends, 1)[source] & is_covered(cover, first, starts, -1)[target]
    dives &= np.abs(down) < 2 * across + 6  # a line that hides goes on to the right; it does not leap
    costs = np.where(dives, np.minimum(jump, DETOUR_COST + DETOUR_PIXEL_COST * (gap + np.abs(down))), jump)
    traits = strands.total(runs.traits) / np.diff(strands.bounds)[:, None]
    restyle = np.minimum(line_cost(traits[target], traits[source]), 3) * np.minimum(trust[target], trust[source])
    onward = (across >= -OVERLAP) & (source < target) & (last.column[target] > last.column[source])
    return Web(strands, source, np.where(onward, costs + RESTYLE_COST * restyle * (0.3 + is_jump), np.inf))


def _sources(first: Runs, last: Runs) -> Indices:
    """For each strand, the nearest of those that end before it starts."""
    by_end = np.argsort(last.column, kind="stable")
    ended = np.searchsorted(last.column[by_end], first.column + OVERLAP, side="right")
    recent = by_end[np.maximum(ended[:, None] - 1 - np.arange(min(6 * NEIGHBOURS, len(by_end))), 0)]
    distance = first.column[:, None] - last.column[recent] + np.abs(first.centre[:, None] - last.centre[recent])
    distance[np.arange(recent.shape[1]) >= ended[:, None]] = np.inf
    return np.take_along_axis(recent, np.argsort(distance, axis=1)[:, :NEIGHBOURS], axis=1)


def is_covered(cover: NDArray[np.float32], ends: Runs, headings: Floats, way: int) -> NDArray[np.bool_]:
    """Whether other ink lies just beyond each end, so that the line may go on beneath it."""
    reach = np.array([5.0, 8.0])[:, None, None]
    angles = headings[:, None] + np.array([-0.5, 0, 0.5])
    columns = np.clip(ends.column[:, None] + 0.5 + way * reach * np.cos(angles), 0, cover.shape[1] - 1)
    rows = np.clip(ends.centre[:, None] + way * reach * np.sin(angles), 0, cover.shape[0] - 1)
    return np.asarray(cover[rows.astype(np.intp), columns.astype(np.intp)].max(axis=(0, 2)) > 0.5)


def best_route(web: Web, gains: Floats) -> Route:
    """`gains` has one number for each run."""
    strands = web.strands
    totals, previous = strands.total(gains).astype(float), np.full(len(strands), -1)
    for strand, (sources, costs) in enumerate(zip(web.sources, web.costs, strict=True)):
        offers = totals[sources] - costs
        best = offers.argmax()
        if offers[best] > 0:
            totals[strand] += offers[best]
            previous[strand] = sources[best]
    path = [int(totals.argmax())]
    while previous[path[-1]] >= 0:
        path.append(int(previous[path[-1]]))
    members = np.concatenate([np.arange(strands.bounds[i], strands.bounds[i + 1]) for i in reversed(path)])
    return Route(float(totals.max()), strands.runs.only(members))
