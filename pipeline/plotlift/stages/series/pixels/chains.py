"""Splits markers of one style into the separate lines that they lie on, if they lie on lines."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from plotlift.arrays.ranks import median, percentile
from plotlift.stages.series.pixels.ink import Indices
from plotlift.stages.series.pixels.links import SAME_X, Links, columns_of
from plotlift.stages.series.pixels.spots import Spots
from plotlift.stages.series.pixels.traits import marker_cost

LINKED = 0.6  # links for each marker, from which they lie on lines
MOST_LOOSE = 150  # markers that are chained by their links alone; more are a cloud

Support = dict[tuple[int, int], float]


def chains_of(spots: Spots, links: Links, own: Indices) -> list[Indices]:
    inner = np.flatnonzero(np.isin(links.left, own) & np.isin(links.right, own))
    if len(own) < 4 or len(inner) < LINKED * len(own):
        return [own]
    support = {(int(links.left[i]), int(links.right[i])): float(links.support[i]) for i in inner}
    columns = columns_of(spots.points[own, 0])
    crowds = np.bincount(columns)
    count = int(percentile(crowds, 70))
    steps = np.diff(np.bincount(columns, spots.points[own, 0]) / crowds)
    if not len(steps) or median(steps) < 5 * SAME_X:
        return [own]  # a cloud with a line through it
    if count >= 2 and (crowds >= 0.6 * count).mean() >= 0.5:
        return _column_by_column(spots, [own[columns == column] for column in range(len(crowds))], count, support)
    return _link_by_link(spots, own, support) if len(own) < MOST_LOOSE else [own]


def _column_by_column(spots: Spots, by_column: list[Indices], count: int, support: Support) -> list[Indices]:
    """For lines that share their x."""
    start = max(column for column, members in enumerate(by_column) if len(members) >= count)
    founders = by_column[start][np.argsort(-spots.strength[by_column[start]])[:count]]
    chains = [[int(spot)] for spot in founders]
    for sweep in (by_column[start + 1 :], by_column[:start][::-1]):
        tips = list(founders)
        for members in sweep:
            joined = np.array([[support.get((min(a, b), max(a, b)), 0) for b in members] for a in tips])
            rise = np.abs(spots.points[tips, 1][:, None] - spots.points[members, 1])
            unlike = marker_cost(spots.traits[tips][:, None], spots.traits[members])
            for chain, pick in zip(*linear_sum_assignment(rise / 300 + unlike / 10 - joined), strict=True):
                tips[chain] = members[pick]
                chains[chain].append(int(members[pick]))
    return [np.sort(chain) for chain in chains]


def _link_by_link(spots: Spots, own: Indices, support: Support) -> list[Indices]:
    """Each marker takes one link to the right, and gives one."""
    worth = np.array([[support.get((a, b), 0) for b in own.tolist()] for a in own.tolist()])
    following = {a: b for a, b in zip(*linear_sum_assignment(worth, maximize=True), strict=True) if worth[a, b]}
    chains = [[start] for start in range(len(own)) if start not in following.values()]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    long = [own[chain] for chain in chains if len(chain) >= 3]
    spans = [np.ptp(spots.points[chain, 0]) for chain in long]
    side_by_side = sum(spans) > 1.4 * np.ptp(spots.points[own, 0])
    return long if side_by_side and sum(map(len, long)) > 0.85 * len(own) else [own]
